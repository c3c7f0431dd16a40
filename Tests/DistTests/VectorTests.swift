import Foundation
import Rig
import Testing

private func program(_ architecture: String) -> String {
  "\(Project.root)/.build/cross/\(architecture)/symbols"
}

/// QEMU names each function as it first runs it, which tells the paths that pixman really chose.
@Test(arguments: packagedArchitectures)
func allCompositingTakesAVectorPath(architecture: String) throws {
  let prefix = architecture == "amd64" ? "sse2_" : "neon_"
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

/// Returns the folder of the Swift toolchain's programs, whose LLVM tools read every architecture.
private func toolchain(_ sandbox: Sandbox) throws -> String {
  let path = try #require(ProcessInfo.processInfo.environment["PATH"])
  return try sandbox.sh("PATH='\(path)'; dirname $(realpath $(command -v swiftc))")
}

/// Returns the machine code of the functions whose mangled names match `pattern`.
private func disassembly(of pattern: String, for architecture: String) throws -> String {
  let sandbox = try Sandbox()
  let tools = try toolchain(sandbox)
  // The armhf file does not declare NEON, so the disassembler has to be told to expect it.
  let features = architecture == "armhf" ? "--mattr=+neon" : ""
  return try sandbox.sh(
    """
    names=$(\(tools)/llvm-nm -j \(program(architecture)) | grep '\(pattern)' | paste -sd,)
    # With no names, the whole program would be disassembled.
    [ -n "$names" ]
    \(tools)/llvm-objdump -d \(features) --disassemble-symbols="$names" \(program(architecture))
    """)
}

@Test(arguments: [
  ("PackingLoops.*packRGB565", "psrld", "ushr.*4s"),
  ("PackingLoops.*packWords", "psrld", "ushr.*4s"),
  ("TurningLoops.*9transpose", "unpck|shufps", "(zip|trn|uzp)[12].*4s"),
  ("TurningLoops.*7reverse", "pshufd|shufps", "rev64.*4s"),
  ("writeRamp", "mulps", "fmul.*4s"),
])
func ourOwnLoopsAreVectorCode(function: String, sse2: String, neon: String) throws {
  for (architecture, instruction) in [("amd64", sse2), ("arm64", neon)] where isBuilt(architecture)
  {
    let code = try disassembly(of: "Graphics.*" + function, for: architecture)
    #expect(code.contains(try Regex(instruction)), "\(architecture)")
  }
}

// MARK: The NEON copy on armhf

private let withNEON = "qemu-arm -cpu cortex-a9"
private let withoutNEON = "qemu-arm -cpu cortex-a9,neon=off"

/// Runs a command under an emulator, and returns the names of the NEON copy's functions that ran.
private func neonFunctionsRun(by command: String, under emulator: String, in sandbox: Sandbox)
  throws -> String
{
  try sandbox.sh(
    """
    \(emulator) -d in_asm -D log \(command)
    sed -n '/NEONLoops/s/^IN: //p' log | sort -u
    """)
}

/// The registers q0 to q15 exist only in NEON.
@Test(arguments: [
  ("packRGB565", "vshr.u32"), ("packWords", "vshr.u32"), ("9transpose", "v(zip|trn|uzp).32"),
  ("7reverse", "vrev64.32"),
])
func theNEONCopyIsVectorCode(function: String, instruction: String) throws {
  let code = try disassembly(of: "NEONLoops.*" + function, for: "armhf")
  #expect(code.contains(try Regex(instruction + #"\s+q\d"#)))
}

/// The linker could give any other global symbol of the copy to the plain code.
@Test func theNEONCopyOffersNothingButItsWaysIn() throws {
  let sandbox = try Sandbox()
  let names = try sandbox.sh(
    "\(toolchain(sandbox))/llvm-nm -j -g --defined-only $PROJECT/.build/cross/armhf/neon.o")
  #expect(names == "vitrine_pack_with_neon\nvitrine_turn_with_neon")
}

@Test(arguments: [(90, "9transpose"), (180, "7reverse"), (270, "9transpose")])
func armhfTurnsAPictureAlikeWithAndWithoutNEON(degrees: Int, function: String) throws {
  let sandbox = try Sandbox()
  try sandbox.write("input", "42% Writing\n")
  let render = "\(program("armhf")) render --size 483x321 --rotate \(degrees) <input -o"
  let vector = try neonFunctionsRun(by: render + " neon.png", under: withNEON, in: sandbox)
  let plain = try neonFunctionsRun(by: render + " plain.png", under: withoutNEON, in: sandbox)
  #expect(vector.contains(function) && vector.contains("packAny"))
  #expect(plain == "")
  #expect(try sandbox.picture("neon.png") == sandbox.picture("plain.png"))
}

/// `render` never dithers, so Tests/Support/loops-probe.swift runs the loops in its place. The unit
/// tests check the pixels themselves on amd64, which is therefore the reference here.
@Test func everyProcessorDithersAndTurnsAlike() throws {
  let sandbox = try Sandbox()
  let cross = Project.root + "/.build/cross"
  try sandbox.sh("\(cross)/amd64/probe >wanted; [ -s wanted ]")
  for architecture in built("arm64", "armv6") {
    try sandbox.sh("\(emulator(for: architecture)) \(cross)/\(architecture)/probe | cmp wanted")
  }

  let probe = "\(cross)/armhf/probe >found; cmp wanted found"
  let vector = try neonFunctionsRun(by: probe, under: withNEON, in: sandbox)
  for function in ["packRGB565", "packWords", "packAny", "9transpose", "7reverse"] {
    #expect(vector.contains(function))
  }
  #expect(try neonFunctionsRun(by: probe, under: withoutNEON, in: sandbox) == "")
}

/// The linker moves common sequences of instructions into functions of their own. One that makes a call
/// and has not saved its own return address would come back to itself.
@Test(arguments: built("arm64", "armhf", "armv6"))
func noOutlinedFunctionLosesItsReturnAddress(architecture: String) throws {
  let sandbox = try Sandbox()
  let counts = try sandbox.sh(
    #"""
    \#(toolchain(sandbox))/llvm-objdump -d --no-show-raw-insn \#(program(architecture)) |
      awk -v RS= '/^[0-9a-f]+ <OUTLINED_FUNCTION/ {
        all++; if (/\tbl[xr]?\t/ && !/(str|push|stp|stm)[^\n]*(lr|x30)/) lost++
      } END { print (all > 100), lost + 0 }'
    """#, within: 300)
  #expect(counts == "1 0")
}
