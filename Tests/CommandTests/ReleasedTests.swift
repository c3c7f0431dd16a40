import Foundation
import Rig
import Testing

/// What a user has kept from release 0.1.0 still works.
@Suite struct ReleasedTests {
  let box: Sandbox
  let released = Project.root + "/Tests/Released/0.1.0"

  init() throws { box = try Sandbox() }

  @Test func everyKeyTakesItsOldDefault() throws {
    let result = try box.run("vitrine check \(released)/keys.txt")
    #expect(result.status == 0, "\(result.errors)")
  }

  @Test func theExampleWorksWithAllItsLinesInUse() throws {
    let result = try box.run(
      """
      sed 's/^#\\([a-z]\\)/\\1/' \(released)/vitrine.conf >vitrine.conf
      for name in logo wallpaper; do convert -size 40x40 xc:navy $name.png; done
      vitrine check vitrine.conf
      """)
    #expect(result.status == 0, "\(result.errors)")
  }

  /// The old default theme has the name `retro` now. Each copy gets the step of CHANGELOG.md.
  @Test(arguments: [
    ("default", "retro"), ("aqua", "aqua"), ("classic", "classic"), ("light", "light"),
  ])
  func aCopyOfAThemeLooksLikeTheBuiltInOne(file: String, name: String) throws {
    try box.sh("(cat \(released)/themes/\(file).conf; printf '[bar]\\nstyle = retro\\n') >t.conf")
    for input in ["@title T\n42% M", "@done M", "50\n@fail M"] {
      let copy = try box.render(input, "--size 480x320 --theme ./t.conf")
      #expect(try copy == box.render(input, "--size 480x320 --theme \(name)"))
    }
  }

  @Test func everyFlagAndUnitIsStillThere() throws {
    let missing = try box.sh(
      """
      for flag in $(cat \(released)/flags.txt); do
        vitrine keys $flag 2>&1 >/dev/null | grep 'there is no option' || :
      done
      for unit in $(cat \(released)/units.txt); do test -f $PROJECT/deploy/systemd/$unit || echo $unit; done
      """)
    #expect(missing == "")
  }
}
