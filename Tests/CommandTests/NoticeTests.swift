import Foundation
import Rig
import Testing

/// Notices, and the texts that come from the settings or from vitrine itself.
@Suite struct NoticeTests {
  let box: Sandbox
  let listen = "vitrine --listen --daemon --output png:a.png --size 320x240"

  init() throws { box = try Sandbox() }

  @Test(arguments: [
    ("vitrine send '# More' '@info A: b' '@plan a'", "notice"), ("vitrine send 40", "running"),
    ("vitrine send @busy", "busy"), ("vitrine send @reset", "busy"), ("vitrine send @done", "done"),
    ("vitrine send @fail", "failed"), ("vitrine send --task a 40", "running"),
    ("vitrine run --step 1/2 -- true", "running"),
  ])
  func workEndsANoticeAndTakesItsWordsAway(command: String, state: String) throws {
    try box.sh("\(listen); vitrine send --strict 70 '@NOTICE  Closed'; \(command)")
    let status = try box.status()
    #expect(status.state == state && status.message == (state == "notice" ? "More" : ""))
  }

  @Test func aNoticeHidesNoFailureAndOutlastsAKill() throws {
    let refused = try box.run("\(listen); vitrine send --strict @fail '@notice Closed'")
    #expect(refused.status == 1 && refused.errors.contains("send @reset before it"))
    #expect(try box.status().state == "failed")
    let first = try box.start(
      "vitrine send --wait @quit; : >up; exec vitrine --listen --output none")
    try box.sh(
      "await test -e up; await vitrine send --strict '@notice Closed'; kill -9 \(first.id); ends \(first.id); \(listen)"
    )
    #expect(try box.sh("vitrine status").contains(#""notice":"Closed""#))
  }

  @Test func aNoticeOutlastsAnOrderlyRestart() throws {
    let first = try box.start("exec vitrine --listen --on-demand --output none")
    try box.sh(
      "await vitrine send --strict '@notice Closed'; kill \(first.id); ends \(first.id); \(listen) --on-demand"
    )
    #expect(try box.status().state == "notice" && box.status().hidden != true)
  }

  @Test func aNoticeEndsTheRowsOfWorkThatWasDoneAndTheirSelection() throws {
    try box.sh(
      "\(listen); vitrine send --strict '@plan b' '@task a' @done @task @done '@task a' '@notice Out' '# Back at 5'"
    )
    #expect(try box.status().message == "Back at 5")
    try box.sh("vitrine run -- true")
    #expect(try box.status().state == "done")
  }

  @Test(arguments: [("notices", "# Notices"), ("checklists", "Results"), ("branding", "Languages")])
  func theManualsRecipesRun(page: String, section: String) throws {
    try box.write("recipe", Manual(page: page, section: section).recipe)
    let result = try box.run("sed -E 's/^vitrine (run|--listen) /&--output none /' recipe | sh -e")
    #expect(result.status == 0 && result.errors == "")
  }

  @Test func escapesBreakANoticeIntoLines() throws {
    try box.sh(listen + #"; vitrine send --strict --escapes '@notice Closed\nBack at 2'"#)
    #expect(try box.sh("vitrine status").contains(#""notice":"Closed\nBack at 2""#))
  }

  @Test func aScriptThatEndsAfterItsNoticeLeavesItUp() throws {
    try box.sh("\(listen) --on-demand --hold 0; sh -c 'vitrine run -- true; vitrine send @notice'")
    #expect(try box.status().state == "notice" && box.status().hidden != true)
    try box.sh("vitrine send @reset")
    #expect(try box.status().hidden == true)
  }

  @Test func theSettingsAreExpandedAndAProducersTextIsNot() throws {
    try box.write(
      "a.conf",
      "[title]\ntext = At {hostname}\n[Info]\nSerial no. = { HostName }-7\nOwn = a\n[when.failed]\nqr.text = help\ninfo.Call Us = 555\n"
    )
    let name = try box.sh("uname -n")
    let status = try Status(
      box.sh(
        "printf '# {hostname}\\n@info Own: {address}\\n' | vitrine parse --config a.conf | tail -1")
    )
    #expect(status.title == "At " + name && status.message == "{hostname}" && status.qr == nil)
    #expect(status.info == ["Serial no.": name + "-7", "Own": "{address}"])
    let failed = try Status(
      box.run("echo @fail | vitrine parse --config a.conf --title '{hostname}'").output)
    #expect(failed.title == "{hostname}" && failed.qr == "help" && failed.info?["Call Us"] == "555")
  }

  @Test func vitrinesOwnPhrasesAreInTheListenersLanguage() throws {
    func word(_ key: String) throws -> String {
      try box.sh("sed -n 's/^\(key) = //p' $PROJECT/config/languages/de.conf")
    }
    try box.sh("\(listen) --set words.language=de; vitrine send '@busy Shutting down'")
    #expect(try box.status().message == word("shutting-down"))
    try box.run("vitrine run -- no-such-tool")
    let reason = try word("reasons").components(separatedBy: " | ")[2]
    #expect(
      try box.status().cause == word("cannot-run").replacing("{name}", with: "no-such-tool") + ": "
        + reason)
    try box.run("vitrine run -- sh -c 'echo cp: Permission denied >&2; exit 1'")
    #expect(try box.status().cause == "cp: Permission denied")
  }

  @Test(arguments: [
    "de", "fr", "es", "it", "pt", "nl", "pl", "tr", "ru", "uk", "ja", "ko", "zh", "ar",
  ])
  func checkNamesTheFontThatALanguageNeeds(language: String) throws {
    let errors = try box.run("vitrine check --set words.language=" + language).errors
    #expect(
      ["ja", "ko", "zh", "ar"].contains(language)
        ? errors.contains("such as Noto Sans") : errors == "", "\(errors)")
  }

  @Test func severalChoicesAreAnsweredAndALongDetailIsWhole() throws {
    try box.sh(listen)
    for (answer, output) in [("c 'B b'", "B b\nvalue\n"), ("''", "")] {
      let asking = try box.start(
        "vitrine ask --multiple --choice A --choice 'B b' --choice C --value value --default A --detail \"$(seq 6000)\" Q"
      )
      #expect(try box.sh("asked Q; vitrine status").contains(#"5999\n6000""#))
      try box.sh("! vitrine answer A nothing; vitrine answer \(answer)")
      #expect(try asking.wait().output == output)
    }
    #expect(
      try box.sh(
        "vitrine ask --multiple --choice A --choice B --choice C --default C --default A --timeout 0 Q"
      ) == "A\nC")
    #expect(
      try box.run("vitrine ask --detail \"$(seq 9000)\" Q").errors.contains("longer than 32768"))
  }

  @Test func theLargestChecklistReachesTheScreen() throws {
    try box.sh(
      """
      \(listen) --set layout.outcome=results; long=$(printf 'word %.0s' $(seq 50))
      for row in $(seq 256); do echo "@task $(printf %064d $row) $long"; echo "@fail $long"; done | vitrine || :
      vitrine send --strict --wait --timeout 60
      """)
    #expect(try box.picture("a.png")[2, 2] == RGB(0xFF, 0x75, 0x6B))
  }
}
