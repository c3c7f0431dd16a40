import Foundation
import Rig
import Testing

/// What `--resume` makes of an image that only a row's own command names.
@Suite struct RowImageTests {
  let box: Sandbox

  init() throws { box = try Sandbox() }

  /// Starts a job that stops after `steps`, runs `between`, and starts it again, which ends it.
  /// The folder `stick` has `os.img`, of 7 MB. The job's own `run` cannot see the steps.
  private func update(_ steps: String, between: String, listener: String = "none") throws
    -> Job.Result
  {
    try box.write(
      "steps",
      """
      vitrine send '@plan verify' '@plan write' '@plan check' '@plan last'
      step() {
        id=$1; shift; vitrine send "@plan $id"
        [ "$(vitrine status --task $id)" = done ] || { echo $id; vitrine run --task $id -- "$@" >/dev/null; } || exit
      }
      \(steps)
      step check true; [ -e second ] && step last true
      """)
    let start =
      switch listener {
      case "none": "vitrine run --record r --resume --output none -- sh job"
      case "own":
        "vitrine --listen --daemon --output none --record r --resume; sh job && vitrine send @done"
      default: "vitrine --listen --daemon --output none; vitrine run --record r --resume -- sh job"
      }
    try box.write("job", "\(listener == "gone" ? "vitrine send @quit; " : "")sh steps")
    try box.write("boot", "\(start); vitrine send @quit")
    try box.write(
      "both",
      """
      mkdir stick m media; seq 999999 >stick/os.img; touch -d 2001-01-01 stick/os.img
      unshare -rm sh boot >first; \(between); touch changed
      # The clock of files is coarse.
      until touch second; [ second -nt changed ]; do :; done; unshare -rm sh boot
      """)
    return try box.run("sh both")
  }

  private func outcome() throws -> String {
    try box.sh("jq -r 'select(.not_passed) | .state' r | tail -1")
  }

  @Test(
    arguments: [
      (":", false), ("cp -p stick/os.img x; mv x stick/os.img", false), ("rm stick/os.img", false),
      ("echo x >stick/other.img", false), ("seq 2 999999 >stick/os.img", true),
      ("echo x | dd of=stick/os.img bs=1 seek=99999 conv=notrunc 2>/dev/null", true),
      (
        "seq 999999 | sed 's/^999999$/888888/' >x; touch -r stick/os.img x; mv x stick/os.img", true
      ),
      ("rm stick/os.img; echo 2 >stick/new.img", true),
    ], ["none", "up", "gone", "own"])
  func aMediumThatTheScriptMountsIsCompared(
    change: (command: String, counts: Bool), listener: String
  )
    throws
  {
    let result = try update(
      "mount --bind stick m; step write cat m/*.img", between: change.command, listener: listener)
    #expect(result.lines == (change.counts ? ["write", "check", "last"] : ["last"]))
    #expect(result.errors.contains("do not count after a change in") == change.counts)
    #expect(try outcome() == "done" && !box.exists("r.images"))
  }

  @Test(
    arguments: [
      "d=$(mktemp -d -p media); mount --bind stick $d; step write cat $d/os.img",
      "step write sh -c 'cat stick/os.img'", "step write cat <stick/os.img",
      "[ \"$(vitrine status --task write)\" = done ] || { echo write; cat stick/os.img | tr a b | vitrine run --task write -- wc >n; }",
      "rm -rf media/*; d=$(mktemp -d -p media); cp stick/os.img $d; step write cat $d/os.img",
      "mount --bind stick m; step write cat m/os.img; umount m",
      "echo 'cat stick/os.img' >helper; step write sh helper",
      "cp stick/os.img fetched.img; step write cat fetched.img",
      "mount -t tmpfs none m; cp -p stick/os.img m/firmware; mount -o remount,ro m; step write cat m/firmware",
    ], [false, true])
  func anImageIsFoundWhereverTheRowHasIt(steps: String, changes: Bool) throws {
    let result = try update(steps, between: changes ? "seq 2 999999 >stick/os.img" : ":")
    #expect(result.lines == (changes ? ["write", "check", "last"] : ["last"]), "\(result.errors)")
  }

  @Test(arguments: [
    ("m/os-2.9.img", "echo 2 >m/os-2.10.img"), ("m/v1/os.img", "mkdir m/v2; echo 2 >m/v2/os.img"),
    ("m/spring/os.img", "mv m/spring m/summer; echo 2 >m/summer/os.img"),
  ])
  func anotherReleaseMayHaveAnotherName(first: String, change: String) throws {
    let result = try update(
      """
      [ -e second ] || { mkdir -p $(dirname \(first)); echo 1 >\(first); }
      step write cat $(find m -type f | sort -V | tail -1)
      """, between: change)
    #expect(result.lines == ["write", "check", "last"])
  }

  @Test func aRowThatChecksTheImageWithoutNamingItIsDoneAgain() throws {
    let result = try update(
      "mount --bind stick m; step verify true; step write cat m/os.img",
      between: "seq 2 999999 >stick/os.img")
    #expect(result.lines == ["verify", "write", "check", "last"])
  }

  @Test(arguments: ["factory.img", "os.img"]) func anotherMediumIsNotTakenForTheStick(name: String)
    throws
  {
    let result = try update(
      """
      mkdir -p media/usb media/data; mount -t tmpfs none media/data; echo 1 >media/data/\(name)
      [ -e second ] || mount --bind stick media/usb; step write cat media/usb/os.img
      """, between: ":")
    #expect(result.lines == ["last"])
  }

  @Test(arguments: [
    "step write cat stick/os.img; echo x >>stick/os.img",
    "step write cat stick/os.img; step patch sh -c 'echo x >>stick/os.img'",
    "step write cp stick/os.img out.img; date +%N >>out.img",
    "step write cat stick/os.img; rm -f stick/os.img; echo 2 >stick/part2.img",
    "step write cat stick/os.img; [ ! -e second ] || step patch sh -c 'echo x >>stick/os.img'; step again cat stick/os.img",
    "date +%N >seed.bin; step write cat seed.bin",
    "mkdir -p log; [ -e second ] || echo 1 >log/a.gz; step write cat log/a.gz",
    "step write cat stick/os.img; [ -e second ] || { echo x >>stick/os.img; exit 1; }",
    "[ -e second ] || cp stick/os.img p.img; step write cat p.img; [ -e second ] || exit; seq 2 999999 >p.img; step two cat p.img",
    "{ date +%N; cat stick/os.img; } >etc.tgz; step write cat etc.tgz",
    "step write cat stick/os.img; step save sh -c 'echo 1 >stick/backup.img'; step check true; rm -f stick/os.img; [ -e second ] || exit",
    "step write cat stick/os.img; step check true; [ -e second ] || { mv stick/os.img stick/used.img; exit 1; }",
    "for p in write check; do echo $p >part.img; step $p cat part.img; done",
    "date +%N >app.conf; step write cat app.conf",
  ])
  func theJobsOwnChangesDoNotCount(steps: String) throws {
    let result = try update(steps, between: "rm -f p.img; [ ! -e log ] || echo 2 >log/a.gz")
    #expect(!result.lines.contains("write") && result.errors.isEmpty, "\(result.errors)")
    #expect(try outcome() == "done")
  }

  @Test func aRowThatIsCutOffWhileItOverwritesAnImageUndoesNoOther() throws {
    try box.write(
      "fetch",
      """
      [ ! -e second ] || exit 0
      n=$(wc -l <r.images); echo new >stick/os.img
      until [ $(wc -l <r.images) -gt $n ]; do sleep 0.01; done; kill -9 $PPID
      """)
    let result = try update("step write cat stick/os.img; step fetch sh fetch", between: ":")
    #expect(result.lines == ["fetch", "check", "last"])
  }

  /// The script has skipped `write` before the medium is there.
  @Test(arguments: [("cat m/root.img", "failed"), ("true", "done")])
  func twoReleasesAreNeverMixed(later: String, state: String) throws {
    _ = try update(
      """
      [ -e second ] || { echo 1 >stick/root.img; mount --bind stick m; }
      step write cat m/os.img; [ -e second ] || exit; mount --bind stick m; step root \(later)
      """, between: "seq 2 999999 >stick/os.img; echo 2 >stick/root.img")
    #expect(try outcome() == state)
  }

  @Test(arguments: [("old", "done"), ("new", "failed")])
  func releasedNotesAreCompared(content: String, state: String) throws {
    try box.write("job", "vitrine status --task fetch")
    let result = try box.run(
      """
      from=$PROJECT/Tests/Released/0.3.0/record.jsonl; cp $from r; echo \(content) >os.img
      until touch later; [ later -nt os.img ]; do :; done
      { printf '{"vers'; sed "s|/data|$PWD|" $from.images; } >r.images
      vitrine --listen --daemon --output none --record r --resume; sh job
      """)
    #expect(result.lines == [state])
  }
}
