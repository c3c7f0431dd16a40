import Foundation
import Rig
import Testing

private func program(_ architecture: String) -> String {
  "\(Project.root)/.build/cross/\(architecture)/static-symbols"
}

/// QEMU names each function as it first runs it, which tells the paths that pixman really chose.
@Test(arguments: [("amd64", "sse2_"), ("arm64", "neon_"), ("armhf", "neon_")])
func allCompositingTakesAVectorPath(architecture: String, prefix: String) throws {
  let sandbox = try Sandbox()
  let names = try sandbox.sh(
    """
    convert -size 90x60 gradient:red-none logo.png
    printf 'logo.image=logo.png\\nbackground.image=logo.png\\n' >a.conf
    for style in \(sandbox.styles().joined(separator: " ")); do
      \(emulator(for: architecture)) -d in_asm -D log \(program(architecture)) demo -o a.png \
        --size 400x240 --style $style --config a.conf >/dev/null
      sed -n 's/^IN: //p' log
    done | sort -u
    """, within: 400
  ).split(separator: "\n")
  // pixman calls every path NAME_composite_OPERATION, and the slow one general_composite_rect.
  let paths = names.filter { $0.contains("_composite_") && !$0.contains("pixman_") }
  // This one only hands a solid colour on to the vector fill.
  let others = paths.filter { !$0.hasPrefix(prefix) && $0 != "fast_composite_solid_fill" }
  #expect(others == [])
  #expect(paths.contains(prefix + "composite_over_n_8_8888"))
  #expect(paths.contains(prefix + "composite_over_8888_8_8888"))
  #expect(names.contains { $0.hasSuffix(prefix + "fill") })
}

/// Debian's armhf does not promise NEON, so there only pixman, which asks the processor, uses it.
@Test(arguments: [
  ("packRGB565", "psrld", "ushr.*4s"), ("packWords", "psrld", "ushr.*4s"),
  ("9transpose", "unpck|shufps", "(zip|trn|uzp)[12].*4s"),
  ("7reverse", "pshufd|shufps", "rev64.*4s"),
  ("writeRamp", "mulps", "fmul.*4s"),
])
func ourOwnLoopsAreVectorCode(function: String, sse2: String, neon: String) throws {
  let sandbox = try Sandbox()
  let path = try #require(ProcessInfo.processInfo.environment["PATH"])
  let tools = try sandbox.sh("PATH='\(path)'; dirname $(realpath $(command -v swiftc))")
  for (architecture, instruction) in [("amd64", sse2), ("arm64", neon)] {
    let code = try sandbox.sh(
      """
      names=$(\(tools)/llvm-nm -j \(program(architecture)) | grep 'Graphics.*\(function)' | paste -sd,)
      # With no names, the whole program would be disassembled.
      [ -n "$names" ]
      \(tools)/llvm-objdump -d --disassemble-symbols="$names" \(program(architecture))
      """)
    #expect(code.contains(try Regex(instruction)), "\(architecture)")
  }
}
