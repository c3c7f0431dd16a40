import Foundation
import Rig
import Testing

/// Who gets the keys of a terminal, and what a question can carry.
@Suite struct AskerTests {
  let box: Sandbox
  let listen = "vitrine --listen --daemon --output none"

  init() throws { box = try Sandbox() }

  /// Runs `inside` on a terminal whose output goes to the file `seen`, and types what `keys` prints.
  private func onTerminal(_ inside: String, keys: String) throws {
    try box.write("inside", Sandbox.functions + inside + "\n: >ended")
    try box.sh(
      "shows() { await grep -qsF -- \"$1\" seen; }; { \(keys); await test -e ended; } | script -qfc 'bash inside' seen >/dev/null"
    )
  }

  @Test(arguments: ["kill $(cat first)", "kill -9 $(cat first); shows Name", "vitrine answer x"])
  func theRestOfAPassphraseReachesNoLaterQuestion(ending: String) throws {
    try onTerminal(
      """
      \(listen); vitrine ask --secret Disk & echo $! >first; asked Disk
      vitrine ask Name >name
      """,
      keys: """
        shows '> '; printf 'correct-'; shows '********'; \(ending)
        printf 'horse\\r'; shows Name; is_in() { [ -s name ] || { printf 'kiosk\\r'; false; }; sleep 0.2; [ -s name ]; }; await is_in
        """)
    #expect(try box.sh("cat name; grep -c horse seen || :") == "kiosk\n0")
  }

  @Test(arguments: [":", "vitrine --listen --daemon --output none"])
  func theTerminalIsBackWhenControlCHasEndedAnAsker(start: String) throws {
    try onTerminal(
      "\(start); trap : INT; stty -g >before; vitrine ask Name; stty -g >after; read -rsp Password: word",
      keys: "shows '> '; printf 'ab'; shows ab; printf '\\003'; shows Password:; printf 'horse\\n'")
    #expect(try box.sh("cmp before after; grep -c horse seen || :") == "0")
  }

  @Test func twoAskersWithNoListenerTakeTurns() throws {
    try onTerminal(
      "vitrine ask --output none --secret Disk >secret & asked Disk; vitrine ask --output none Name >name; wait",
      keys:
        "shows '> '; await test -S fifo.ask2.socket; printf 'correct-horse\\r'; shows Name; printf 'kiosk\\r'"
    )
    #expect(try box.sh("cat name secret") == "kiosk\ncorrect-horse")
  }

  @Test(arguments: ["--output none", "--fifo fifo"])
  func keysThatNeverStopDoNotHoldATimeoutUp(flag: String) throws {
    try onTerminal(
      "\(listen); vitrine ask \(flag) --timeout 1 --default d Name >name",
      keys: "until [ -e ended ]; do printf a; sleep 0.01; done")
    #expect(try box.sh("cat name") == "d")
  }

  /// The first waits in `read` and the second in `select`, as gettys do.
  @Test(arguments: ["dd bs=1 count=1 of=login", "read -t 99 -n 1 login"])
  func aTerminalThatAnotherProgramReadsIsNotAsked(reader: String) throws {
    try box.write("waiter", "tty >line; \(reader)")
    try box.sh(
      """
      { await test -s line; \(listen) --text $(cat line); setsid -w vitrine ask --secret Disk >secret & asked Disk
        grep -c '> ' seen >count || :; vitrine answer x; wait $!; echo; } | script -qfc 'bash waiter' seen >/dev/null
      """)
    #expect(try box.sh("cat count secret") == "0\nx")
  }

  @Test func aTimeoutEndsAlthoughTheListenerIsStuck() throws {
    let listener = try box.start("exec vitrine --listen --output none")
    let result = try box.run(
      "await vitrine status; kill -STOP \(listener.id); vitrine ask --timeout 1 --default a Q")
    kill(listener.id, SIGCONT)
    #expect(result.status == 3 && result.errors.contains("did not answer in time"))
  }

  @Test(arguments: ["/dev/2", "/dev/1024"])
  func aThousandChoicesWithOneNameHaveTheirValues(answer: String) throws {
    let flags = "$(for n in $(seq 1024); do echo --choice $(printf %0150d 0) --value /dev/$n; done)"
    let asking = try box.start(
      "vitrine --listen --daemon --output png:a.png; vitrine ask \(flags) --default /dev/900 --destructive /dev/2 Q"
    )
    try box.sh(
      "asked Q; vitrine status | grep -qF '\"values\":[\"/dev/1\",'; ! vitrine answer $(printf %0150d 0) || exit 1"
    )
    try box.sh("vitrine answer \(answer)")
    #expect(try asking.wait().output == answer + "\n")
  }

  @Test(arguments: ["", "--secret"]) func aTextThatDoesNotMatchIsRefusedFromEverySource(
    flag: String
  ) throws {
    try onTerminal(
      "\(listen); vitrine ask \(flag) --match 'SN[0-9]+' Serial >serial",
      keys: """
        shows '> '; vitrine answer xSN1 2>refusal || :
        printf 'SN1x\\r'; shows 'not in the right form'; printf 'SN12\\r'
        """)
    #expect(try box.sh("cat refusal serial") == "vitrine: the answer must match SN[0-9]+\nSN12")
  }

  @Test func aSettingThatTheListenerKeepsGetsAWarning() throws {
    let result = try box.run(
      "\(listen); vitrine ask --confirm --timeout 0 --set words.yes=Go --set words.wrong-try=x --style ring Q"
    )
    #expect(result.errors.hasSuffix("ignoring --set words.wrong-try, --style\n"))
  }

  @Test func aGaugesColourCodesAreNoText() throws {
    let line = try box.sh(
      #"printf '%s\n' XXX 60 'A \Zb\Z4b\Zn c' XXX | vitrine parse --format dialog"#)
    #expect(try Status(line).message == "A b c")
  }

  /// This runs as root in a namespace, with a /run, a console and abstract sockets of its own.
  @Test func aDisksPromptSurvivesEscapeAndSaysWrongOnlyIfThatIsKnown() throws {
    try box.write(
      "boot",
      Sandbox.functions + """
        mount -t tmpfs run /run; mount -t tmpfs sys /sys; mount --bind $(tty) /dev/console; ln -s vitrine .bin/plymouth
        \(listen) --source ask-password --source plymouth
        rm -r /run/systemd/ask-password
        systemd-ask-password --no-tty --id=a First >first
        try() { "$@" >/dev/null & asked PIN; vitrine answer x; wait $!; echo "<$(grep -c wrong seen)>" >>counts; }
        try systemd-ask-password --no-tty --id=a PIN; try systemd-ask-password --no-tty --id=b PIN
        try plymouth ask-for-password --prompt=PIN; try plymouth ask-for-password --prompt=PIN
        plymouth message --text='cryptsetup failed, bad password or options?'; try plymouth ask-for-password --prompt=PIN
        await grep -q wrong seen; vitrine send @quit
        """)
    try onTerminal(
      "unshare -rmn sh -e boot",
      keys:
        "shows First; printf 'ab'; shows '**'; printf '\\033'; await sh -c 'tail -c 2 seen | grep -qx \"> \"'; printf 'right\\r'"
    )
    #expect(try box.sh("cat first; head -n 4 counts | xargs") == "right\n<0> <0> <0> <0>")
  }
}
