import CSystem
import Graphics
import System

/// Runs `vitrine import-theme`, by becoming the second program. That lies beside this one, or on the path.
func importTheme(_ options: Options) throws(Failure) -> Int32 {
  let name = "vitrine-import-theme"
  let startedAs = UnsafePointer<CChar>(bitPattern: getauxval(UInt(AT_EXECFN)))
  let own = startedAs.flatMap { Path.resolved(String(cString: $0)) } ?? "vitrine"
  let size = options.output.size.map { [String($0.width), String($0.height)] } ?? ["", ""]
  let words = [name, own, options.operands.first ?? "", options.picture.path ?? ""] + size
  let arguments = argumentVector(words)
  Signals.restoreInherited()
  execv(Path.folder(of: own) + "/" + name, arguments)
  execvp(name, arguments)
  throw Failure(
    "import-theme needs the program \(name) beside \(own); import the theme on a machine that has it"
  )
}
