import Rig
import Testing

@Suite struct FileTests {
  let box: Sandbox
  /// A command that waits until vitrine has dealt with every change so far.
  let settle: String

  init() throws {
    box = try Sandbox()
    let follower = try box.start(
      "await test -e start; exec vitrine --file d/status --output png:a.png --size 320x240 --set bar.easing=none"
    )
    settle = "rests \(follower.id)"
  }

  private func after(_ script: String, expect input: String) throws {
    try box.sh(script)
    try box.expect("a.png", toBecome: box.render(input, "--size 320x240"))
  }

  @Test func aStatusFileInAllItsLives() throws {
    try after("touch start", expect: "")
    try after("mkdir d; echo 10 >d/status", expect: "10")
    try after("printf 5 >d/status", expect: "5")
    try after("printf 50 >d/status", expect: "50")
    try after("echo 5 >d/status; \(settle); echo 100 >d/status", expect: "100")
    try after("echo 30 >d/new; mv d/new d/status", expect: "30")
    try after("echo 40% more >>d/status", expect: "40% more")
    try after(": >d/status; \(settle)", expect: "40% more")
    try after("rm d/status; \(settle)", expect: "40% more")
    try after("printf 60 >d/status", expect: "60% more")
    try after("rm -r d; mkdir d; mkfifo d/status; echo 70 >d/status", expect: "70% more")
    try after("printf 80 >d/status", expect: "80% more")
    try after("echo @done >d/status", expect: "# more\n@done")
  }

  @Test func linesWithNoNewlineThatAreAppendedStayApart() throws {
    try after("mkdir d; printf 20 >d/status; touch start", expect: "20")
    try after("printf 30 >>d/status", expect: "30")
    try after("printf '40%% Writing' >>d/status", expect: "40% Writing")
    try after("echo '@fail Bad' >>d/status", expect: "40\n@fail Bad")
  }

  @Test func thePathIsFollowedWhenALinkOrAFolderOnItIsSwapped() throws {
    try after("mkdir -p a/x b; echo 10 >a/x/status; ln -s a/x d; touch start", expect: "10")
    try after("mv a old; mkdir -p a/x; echo 20 >a/x/status", expect: "20")
    try after("echo 30 >b/status; ln -sfn b d", expect: "30")
  }

  @Test func aHalfWrittenNumberNeverShows() throws {
    try after("mkdir d; echo 90 >d/status; touch start", expect: "90")
    try box.start("(printf 9; touch half; await test -e go; printf 5) >d/status")
    try after("await test -e half; \(settle)", expect: "90")
    try after("touch go", expect: "95")
  }

  @Test func anOldLogIsNotReplayed() throws {
    try box.sh("seq 0 0.001 80 >log; echo @quit >>log")
    let result = try box.run(
      "vitrine --file log --output png:b.png --size 320x240 --set bar.duration=60 --stats",
      within: 50)
    #expect(result.errors.contains("\"frames\":1,"))
    #expect(try box.picture("b.png") == box.render("80", "--size 320x240"))
  }
}
