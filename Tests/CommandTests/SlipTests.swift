import Foundation
import Rig
import Testing

/// What people really type gives the result that they meant, or a message.
@Suite struct SlipTests {
  let box: Sandbox
  let listen = "vitrine --listen --daemon --output none"

  init() throws { box = try Sandbox() }

  private func parse(_ lines: String, _ flags: String = "") throws -> (
    state: Status, errors: String
  ) {
    try box.write("input", lines + "\n")
    let result = try box.run("vitrine parse \(flags) <input")
    return (try Status(result.lines.last ?? box.sh("echo @busy | vitrine parse")), result.errors)
  }

  @Test(arguments: [
    ("500/1,000", "", 0.5), ("500/1.000", "", 0.5), ("900/1,200 files", "", 0.75),
    ("1,500/2000", "", 0.75), ("1.000.000 / 4.000.000", "", 0.25), ("500", "--total 1,000", 0.5),
    ("1,500", "--total 2,000", 0.75), ("0.500/1.000", "", 0.5), ("1.250/5", "", 0.25),
    ("42,500", "", 0.425), ("2.5/1,000", "", 0.0025), ("500/1 000 files", "", 0.5),
    ("500/1\u{202F}000", "", 0.5), ("1/2 100 files", "", 0.5), ("0.5/1.000", "", 0.5),
    ("1.500", "--total 3000", 0.0005), ("31.25", "--total 62.500", 0.5),
  ])
  func marksBetweenThousands(line: String, flags: String, overall: Double) throws {
    let parsed = try parse(line, flags)
    #expect(abs(parsed.state.overall - overall) < 1e-9 && parsed.errors == "")
  }

  @Test(arguments: [
    ("2 GB Write", "2GB"), ("1,000 Write", "1000"), ("512 MiB", "512M"), ("2 G force", "2"),
    ("3 Kernel", "3"),
  ])
  func aWeightMayHaveAUnitOrMarks(typed: String, plain: String) throws {
    #expect(try parse("@plan a:\(typed)\n@plan b:\(plain)\n@task a\n@done").state.overall == 0.5)
  }

  @Test(arguments: [
    ("MAC aa:bb:cc", "MAC", "aa:bb:cc"), ("Help page http://x/y", "Help page", "http://x/y"),
    ("Time 12:30", "Time", "12:30"), ("Serial：A1", "Serial", "A1"),
    ("MAC:aa:bb:cc", "MAC", "aa:bb:cc"),
    ("Serial number:A1", "Serial number", "A1"), ("Disk 1: sda", "Disk 1", "sda"),
    ("Host example.com:80", "Host", "example.com:80"), ("IP fe80::1", "IP", "fe80::1"),
    ("My URL:http://x", "My URL", "http://x"),
  ])
  func aFactKeepsItsWholeValue(typed: String, name: String, value: String) throws {
    #expect(try parse("@info " + typed).state.info == [name: value])
  }

  @Test(arguments: [
    ("@plan a\n@task A", "", "did you mean 'a'"), ("@plan a\n@task a,", "", "did you mean 'a'"),
    ("@plan a\n@task \"a\"", "", "did you mean 'a'"), ("@plan write", "--task x", ""),
    ("@plan write\n@task wirte", "", "did you mean 'write'"), ("@plan disk1\n@task disk2", "", ""),
    ("@plan a\n@task b", "", ""), ("@info IP 10.0.0.1", "", "no row 'IP 10.0.0.1'"),
    ("@info Serial=A1", "", "@info NAME: TEXT"), ("@info A b: c\n@info A b\n@info Gone", "", ""),
    ("@task Rail 5V\n@fail\n@task Rail 3V3", "", "replaces the failed row '5V'"),
    ("@task net Join\n@fail\n@task net Join again", "", ""),
    ("500\n600", "--total 1.000", "far more than the --total of 1"),
  ])
  func aSlipGetsOneWarning(lines: String, flags: String, warning: String) throws {
    let errors = try parse(lines, flags).errors
    #expect(errors.count { $0 == "\n" } == (warning.isEmpty ? 0 : 1), "\(errors)")
    #expect(warning.isEmpty || errors.contains(warning), "\(errors)")
  }

  @Test(arguments: ["UTF-16", "CP1252"]) func anotherEncodingGetsOneMessage(name: String) throws {
    let result = try box.run("printf '# Café\\n42\\n# Thé\\n' | iconv -t \(name) | vitrine parse")
    #expect(result.errors.ranges(of: "not UTF-8").count == 1)
    #expect(try result.lines.allSatisfy { try [0, 0.42].contains(Status($0).overall) })
  }

  @Test(arguments: [
    ("Hello", "'Hello' is not a line"), ("'50 Writing'", "'50 Writing' is not a line"),
    ("Done", "did you mean '@done'"),
    ("@title Installing update", "put quotes"), ("--task wirte 5", "did you mean 'write'"),
    ("\"$(printf '@reset\\n@quit')\"", "several lines"),
    ("\"$(printf '# caf\\351')\"", "not UTF-8"),
  ])
  func sendReportsWhatItDoesNotUnderstand(arguments: String, cause: String) throws {
    let result = try box.run(
      "\(listen); vitrine send '@title T' '@plan write'; vitrine send --strict \(arguments)")
    #expect(result.status == 1 && result.errors.contains(cause), "\(result.errors)")
    #expect(try box.status().title == "T")
  }

  @Test(arguments: ["\\n", "\\r", "\\r\\n", "\\033[A", "\\0338", "\\033]9;4;1;90\\007\\n"])
  func nothingInsideOneArgumentStartsACommand(ending: String) throws {
    for (first, second) in [
      ("# News", "100%% faster"), ("@message News", "@quit"), ("0%% News", "@fail"),
    ] {
      try box.sh("\(listen); vitrine send --strict \"$(printf '\(first)\(ending)\(second)')\"")
      let status = try box.status()
      #expect(status.overall == 0 && status.message == "News\n" + second.replacing("%%", with: "%"))
    }
  }

  @Test(arguments: [
    ("echo 30; echo 60%% Writing", true), ("echo @step 1/2", true), ("echo 30; echo 60", true),
    ("echo 3/8; echo 4/8 Writing", true), ("echo 3/8", false), ("seq 100", false),
    ("echo 30", false), ("echo @types/node; echo '# Title'", false),
  ])
  func runHintsAtLinesThatItHasNotRead(script: String, hasHint: Bool) throws {
    try box.write("script", script.replacing("%%", with: "%"))
    #expect(
      try box.run("vitrine run --output none sh script").errors.contains("--format lines")
        == hasHint)
    #expect(try box.run("vitrine run --output none --format lines sh script").errors == "")
  }

  @Test(arguments: [
    ("--text 'Copying files'", "--message"), ("--logo a.png", "logo.image"),
    ("--json", "vitrine status"),
    ("--color red", "bar.color"), ("--lang de", "words.language"), ("ask --password A", "--secret"),
    ("listen", "--listen"), ("stop", "send @quit"), ("version", "--version"),
    ("--titel A", "'--title'"), ("help sned", "'send'"),
    ("run --flush a --no-flush true", "do not go together"),
  ])
  func aWrongGuessIsToldTheRightWord(arguments: String, hint: String) throws {
    let result = try box.run("vitrine \(arguments)")
    #expect(result.status == 2 && result.errors.contains(hint), "\(result.errors)")
    #expect(!box.exists("Copying files"))
  }

  @Test(arguments: ["ls", "log", "foo", "--verbose", "--quiet", "run --stat true", "--no-fork"])
  func noUnlikelyWordIsSuggested(arguments: String) throws {
    let result = try box.run("vitrine \(arguments)")
    #expect(result.status == 2 && !result.errors.contains("did you mean"), "\(result.errors)")
  }

  @Test func theHelpFitsOneScreenAndACommandsOwnFlagsComeFirst() throws {
    let help = try box.sh("vitrine --help").components(separatedBy: "\n")
    #expect(help.count <= 24 && help.allSatisfy { $0.count <= 80 })
    #expect(try box.sh("vitrine ask --help | grep -m1 -e '^  -'").hasPrefix("--confirm"))
    try box.sh("! (vitrine help all; vitrine help run) | grep -e agent-absent -e --stats")
  }

  @Test func helpTakesACommandAndADaemonNamesAMissingFile() throws {
    #expect(try box.sh("vitrine help run") == box.sh("vitrine run --help"))
    let result = try box.run("\(listen) --set logo.image=gone.png --set text.font=gone.ttf")
    #expect(
      result.status == 0 && result.errors.contains("gone.png") && result.errors.contains("gone.ttf")
    )
  }

  @Test(arguments: [
    ("footer.text = Press # to stop", true), ("footer.text = Mise à jour ; patientez", true),
    ("footer.text = \"Press # to stop\"", false), ("footer.text = Acme   # our name", false),
    ("bar.width = 1,200px", true), ("bar.width = 12,5%", false), ("bar.color = red", false),
    ("bar.color = rgb(1.0, 0.533, 0.0)", true), ("background.color = #112233; #445566", true),
    ("bar.color = #ff8800 ; orange", false),
  ])
  func checkDoubtsAValueThatIsValidButOdd(line: String, hasDoubt: Bool) throws {
    try box.write("a.conf", line)
    let result = try box.run("vitrine check a.conf")
    #expect(
      result.status == 0 && result.errors.contains("warning: a.conf:1") == hasDoubt,
      "\(result.errors)")
  }
}
