import Foundation
import Rig
import Testing

@Suite struct AskTests {
  let box: Sandbox
  let listen = "vitrine --listen --daemon --output png:a.png --size 320x240"

  init() throws { box = try Sandbox() }

  @Test(arguments: [
    ("", "two words", "two words\n", 0), ("--secret", " pass ", " pass ", 0),
    ("--confirm", "YES", "", 0),
    ("--confirm", "n", "", 1), ("--choice 'Go  on' --choice Stop", "1", "Go  on\n", 0),
    ("--choice 2 --choice 1", "1", "1\n", 0),
    ("--choice A --choice \"$(printf 'B\\nwhy')\"", "b", "B\n", 0),
  ])
  func eachKindIsAnsweredFromElsewhere(flags: String, answer: String, output: String, status: Int32)
    throws
  {
    for start in [listen + "; vitrine ask", "vitrine send @quit; vitrine ask --output png:b.png"] {
      let asking = try box.start("\(start) \(flags) Q")
      try box.sh("asked Q; printf '%s\\r\\n' '\(answer)' | vitrine answer")
      let result = try asking.wait()
      #expect(result.output == output && result.status == status && result.errors == "")
    }
  }

  @Test func anAnswerThatDoesNotFitIsRefusedAndThePromptStays() throws {
    #expect(try box.run("\(listen); vitrine answer yes").errors.contains("no question is open"))
    let asking = try box.start("vitrine ask --choice A --choice B --detail D Q")
    let refused = try box.run("asked Q; vitrine answer C")
    #expect(refused.status == 1 && refused.errors.contains("one of 'A', 'B'"))
    #expect(
      try box.sh("vitrine status").hasSuffix(
        #""prompt":{"kind":"choice","text":"Q","detail":"D","choices":["A","B"]}}"#))
    #expect(
      try box.run("head -c 3000 /dev/zero | tr '\\0' a | vitrine answer").errors.contains("2048"))
    try box.sh("vitrine screenshot -o b.png; vitrine answer B")
    #expect(try asking.wait().output == "B\n")
    #expect(try box.picture("b.png").count(of: RGB(0x63, 0xAA, 0xFF)) > 2000)
  }

  @Test(arguments: [
    ("--confirm --default yes", "", 0), ("--confirm --default no", "", 1), ("--confirm", "", 5),
    ("--default kiosk", "kiosk\n", 0), ("--choice A --choice B --default B", "B\n", 0),
    ("--secret", "", 5),
  ])
  func aTimeoutTakesTheDefault(flags: String, output: String, status: Int32) throws {
    let result = try box.run("\(listen); vitrine ask --timeout 0.2 \(flags) Q")
    #expect(result.output == output && result.status == status)
  }

  @Test(arguments: [
    ("--confirm --secret Q", "only one of"), ("--choice A --default B Q", "one of the choices"),
    ("--choice A --choice A Q", "twice"), ("--secret --default a Q", "does not go with"),
    ("--confirm --destructive yes --default y Q", "destructive"), ("", "needs a question"),
    ("--value a --choice A Q", "a --choice before"), ("--match 1+ --default 2 Q", "must match"),
    ("--match '(' Q", "broken"), ("--confirm --match a Q", "does not go with"),
    ("--choice A --value 1 --choice A --value 2 --default A Q", "several choices"),
    ("$(seq -f --choice=%g 1025) Q", "1024 choices"),
    ("--digits --default abc Q", "must be digits"),
  ])
  func aMistakenQuestionIsAUsageError(arguments: String, cause: String) throws {
    let result = try box.run("vitrine ask " + arguments)
    #expect(result.status == 2 && result.errors.contains(cause))
  }

  @Test func promptsQueueAndOneWhoseAskerDiesGoesAway() throws {
    let output = try box.sh(
      """
      \(listen) --on-demand; vitrine ask One & first=$!; asked One
      vitrine ask Two >two & second=$!; vitrine send --wait '30% Behind'; is_asked One
      kill -9 $first; asked Two; vitrine answer 2; wait $second; cat two; vitrine send --wait
      """)
    #expect(try output == "2" && box.picture("a.png") == box.render("30% Behind", "--size 320x240"))
  }

  @Test func aLateOrMissingAnswerGoesToNobody() throws {
    let output = try box.sh(
      """
      \(listen); vitrine ask --secret Disk & first=$!; asked Disk
      vitrine answer </dev/null 2>&1 || echo $?
      mkfifo typed; strace -o calls vitrine answer 0<>typed 2>&1 & late=$!
      await grep -q 'poll(.{fd=0,' calls
      vitrine ask Name >name & second=$!; kill $first; asked Name
      echo hunter2 >typed; wait $late || echo $?
      echo | vitrine answer; wait $second; wc -c <name
      """)
    #expect(
      output.split(separator: "\n") == [
        "vitrine: the input ended before an answer", "1",
        "vitrine: another question is open by now", "1", "1",
      ])
  }

  @Test(arguments: ["", "--secret", "--timeout 999"])
  func aQuestionThatIsShownNowhereLetsOneWithATerminalGoFirst(flags: String) throws {
    let output = try box.sh(
      """
      vitrine --listen --daemon --output none; setsid -w vitrine ask \(flags) Hidden >hidden & asked Hidden
      { await grep -qF '> ' seen; printf 'a\r'; await test -s shown; } |
        script -qfc 'vitrine ask Shown >shown' seen >/dev/null
      asked Hidden; vitrine answer b; wait $!; cat shown hidden
      """)
    #expect(output == "a\nb")
  }

  @Test func controlZIsNoPartOfAnAnswerThatIsTyped() throws {
    let output = try box.sh(
      #"""
      \#(listen); vitrine ask --secret Disk >secret & asked Disk
      { await grep -q 'press Enter' seen; printf 'a\032b\r'; await test -s secret; } |
        script -qfc 'vitrine answer' seen >/dev/null
      cat secret
      """#)
    #expect(output == "ab")
  }

  @Test(arguments: ["vitrine send @quit", "vitrine send @release", "kill -9 $listener"])
  func theListenersEndGivesStatus3(ending: String) throws {
    let status = try box.sh(
      """
      vitrine --listen --output none & listener=$!; await test -S fifo.socket
      vitrine ask --confirm Q & asked Q; \(ending); wait $! || echo $?
      """)
    #expect(status == "3")
  }

  @Test func theManualsRecipeRuns() throws {
    let asking = try box.start(
      "\(listen)\n" + Manual(page: "prompts", section: "# Prompts").recipe
        + "echo $mode $name $pin $serial $disk"
    )
    for (question, answer) in [
      ("Erase", "yes"), ("What", "Repair"), ("Name", "k7"), ("Enter", "12"), ("Scan", "SN-7Y42"),
      ("Which", "/dev/sdb"),
    ] {
      try box.sh("asked \(question); vitrine answer \(answer)")
    }
    #expect(try asking.wait().output == "Repair k7 12 SN-7Y42 /dev/sdb\n")
  }

  @Test func withNowhereToAskItSaysSo() throws {
    let result = try box.run(
      "setsid -w vitrine ask --output none --confirm --default yes --timeout 1 Q")
    #expect(
      result.status == 3
        && result.errors == "vitrine: there is no listener, display or terminal to ask on\n")
  }

  /// `script` gives the command a terminal, types what it reads, and records what it shows.
  @Test(arguments: [
    ("", "--output none --confirm --default yes", #"abort\rno\r"#, "1"),
    ("", "--output none --confirm --default yes", #"abort\r\nno\r\n"#, "1"),
    ("vitrine --listen --daemon --output none", "", #"a\032b\r"#, "0 ab"),
    ("", "--output none --secret", #"hunterx\1772\r"#, "0 hunter2"),
    ("", "--output none --choice A --choice B", #"\033[B\r"#, "0 B"),
    ("vitrine --listen --daemon --output none", "--default x", #"\r"#, "0 x"),
    (
      "vitrine --listen --daemon --output png:a.png --text $(tty)", "--choice A --choice B",
      #"2\r"#, "0 B"
    ),
    ("vitrine --listen --daemon --output png:a.png", "--confirm --text -", #"y\r"#, "0"),
  ])
  func aTerminalIsAskedAndKeepsItsModes(start: String, flags: String, keys: String, wanted: String)
    throws
  {
    try box.write(
      "inside",
      Sandbox.functions + """
        stty -g >before; \(start)
        touch ready; await test -e typed
        vitrine ask \(flags) 'Q\u{1B}[2J' >answer; echo $? >status; stty -g >after; vitrine send @quit
        """)
    try box.sh(
      """
      { await test -e ready; printf 'early\\r'; await grep -q early seen; touch typed
        await grep -qF '> ' seen; printf '\(keys)'; await test -s after
      } | script -qfc 'sh inside' seen >/dev/null; cmp before after
      """)
    #expect(try box.sh("echo $(cat status answer)") == wanted)
    let seen = String(decoding: try box.read("seen"), as: UTF8.self)
    #expect(!seen.contains("hunter") && !seen.contains("\u{1B}[2J"))
  }

  /// This runs as root in a namespace, with a /run of its own.
  @Test func systemdsQuestionsAreAskedWithdrawnAndCancelled() throws {
    try box.write(
      "inside",
      Sandbox.functions + """
        mount -t tmpfs run /run; mount -t tmpfs sys /sys; mount --bind /dev/null /dev/console || :
        vitrine agent-absent
        vitrine --listen --daemon --output png:a.png --source ask-password; ! vitrine agent-absent
        systemd-ask-password --no-tty -n 'Disk one:' & asked 'Disk one'; vitrine answer 'a b'; wait $!
        systemd-ask-password --no-tty --echo Name & asked Name; vitrine status | grep -q '"kind":"text"'
        kill -9 $!; is_free() { vitrine status | grep -q '"prompt":null'; }; await is_free
        ! systemd-ask-password --no-tty --timeout 1 Late; await is_free
        vitrine send @quit; await vitrine agent-absent
        vitrine --listen --daemon --output png:a.png; vitrine --source ask-password & agent=$!
        systemd-ask-password --no-tty Again & asked Again; vitrine answer c; wait $!
        kill $agent; vitrine send @quit
        """)
    #expect(try box.sh("unshare -rm sh -e inside") == "a bc")
  }
}
