import Foundation
import Rig
import Testing

/// `--record`, `--resume` and the file of `--timing`.
@Suite struct RecordTests {
  private struct Line: Decodable {
    let time: String
    let task: String?
    let state: String
    let attempt: Int
    let cause: String?
    let message: String
    let seconds: Double
    let notPassed: [String]?
    let info: [String: String]?

    var summary: String { "\(task ?? "-") \(state) \(attempt)" }
  }

  let box: Sandbox
  let run = "vitrine run --output none --record r"
  let released = "$PROJECT/Tests/Released/0.3.0"

  init() throws { box = try Sandbox() }

  private func lines(_ command: String = "cat r") throws -> [Line] {
    let decoder = JSONDecoder()
    decoder.keyDecodingStrategy = .convertFromSnakeCase
    return try box.sh(command).split(separator: "\n").map {
      try decoder.decode(Line.self, from: Data($0.utf8))
    }
  }

  private func resumed(_ flags: String = "--resume") throws -> Status {
    try Status(box.run("\(run) \(flags) -- vitrine status").output)
  }

  @Test func eachPlanStartAndOutcomeGetsOneLine() throws {
    try box.write(
      "job",
      """
      vitrine send '@plan a' '@plan b' '@plan a' '@info Serial: 7'
      vitrine run --task a -- sh -c 'echo No "room" >&2; exit 3' || vitrine run --task a -- true
      vitrine send --task b 10 20 '# Busy' '@skip Not fitted'
      """)
    try box.sh("\(run) -- sh job")
    let all = try lines()
    #expect(
      all.map(\.summary) == [
        "- running 1", "a waiting 1", "b waiting 1", "a running 1", "a failed 1", "a running 2",
        "a done 2", "b running 1", "b skipped 1", "- done 1",
      ])
    #expect(
      all[4].cause == "No room" && all[9].info == ["Serial": "7"] && all[9].notPassed == ["b"])
    let time = try #require(ISO8601DateFormatter().date(from: all[0].time))
    #expect(abs(time.timeIntervalSinceNow) < 3600)
    #expect(try box.sh("stat -c %a r") == "600")
  }

  @Test func aUnitInheritsNoFactOfTheOneBefore() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none --record r
      vitrine send '@info Serial: 1' '@info Lot: x'; vitrine run -- vitrine send @reset '@task a' @done @task @done
      vitrine send @reset '@info Serial: 2' '@task a' @fail @reset '@task a' @done @task @done
      """)
    #expect(
      try lines().filter { $0.notPassed != nil }.compactMap(\.info) == [
        ["Serial": "1", "Lot": "x"], ["Serial": "2"], [:],
      ])
  }

  private func outcomes() throws -> [String] {
    try lines().filter { $0.notPassed != nil }.map {
      "\($0.state) \($0.info?["Serial"] ?? "") \($0.notPassed!.joined())"
    }
  }

  @Test func aBenchGetsOneOutcomeForEachUnitWithItsOwnSerial() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none --record r
      vitrine send '@info Serial: A' @reset; vitrine run --task x -- false || vitrine run --task y -- true
      vitrine send '@info Serial: B' @reset; vitrine run --task x -- true; vitrine run --task y -- true
      vitrine send @done '@info Serial: C' '@plan y'; vitrine run --task x -- true; vitrine send @done
      """)
    #expect(try outcomes() == ["failed A x", "done B ", "done C y"])
    #expect(
      try lines().suffix(4).map(\.summary) == [
        "- running 1", "x running 1", "x done 1", "- done 1",
      ])
  }

  @Test(arguments: ["--splash --timing boot", "--on-demand"])
  func aListenerKeepsTheFilesOfARun(flags: String) throws {
    try box.write(
      "job",
      """
      vitrine send '@plan a' '@plan b'
      for id in a b; do
        [ "$(vitrine status --task $id)" = done ] || vitrine run --task $id -- sh -c "sleep 0.1; echo $id >>ran; ls $id" || exit
      done
      """)
    let listen = "vitrine --listen --daemon --output none \(flags)"
    let job = "vitrine run --record r --resume --timing t -- sh job"
    try box.sh(
      """
      : >a; \(listen); vitrine send '@info Serial: 1'; ! \(job); vitrine send @quit
      : >b; \(listen); \(job); test ! -e t; vitrine send @reset '@info Serial: 2'; \(job); test -s t
      vitrine run --task other -- true; vitrine send @quit; test ! -e boot
      """)
    #expect(try outcomes() == ["failed 1 b", "done 1 ", "done 2 "])
    #expect(try box.sh("cat ran") == "a\nb\nb\na\nb" && !box.sh("cat r").contains("other"))
  }

  private func writeTwoSteps() throws {
    try box.installJob()
    try box.write(
      "steps",
      """
      vitrine send '@plan a' '@plan b'
      for id in a b; do
        [ "$(vitrine status --task $id)" = done ] || vitrine run --task $id -- sh -c "echo $id >>ran; $1" || exit
      done
      """)
  }

  @Test(arguments: ["true", "false"]) func aJobUnderAListenerInheritsNothing(first: String) throws {
    try writeTwoSteps()
    try box.sh(
      """
      vitrine --listen --daemon --output none; vitrine run --record old -- sh steps \(first) || :
      rm ran; vitrine run --record r --resume -- sh steps; vitrine run --record r -- true
      """)
    #expect(try box.sh("cat ran") == "a\nb" && outcomes() == ["done  ", "done  "])
  }

  @Test(arguments: ["vitrine run --task one -- true", "vitrine send '@plan one Mine'"])
  func aPlanThatIsMadeAgainStaysForTheNextJob(first: String) throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none; vitrine run --record a -- sh -c "\(first)"
      vitrine send @reset '@plan one Mine'; vitrine run --record b -- vitrine status --task one >seen
      """)
    #expect(try box.sh("cat seen") == "waiting")
  }

  /// Starts a job of two steps, and kills its listener during the first.
  private func startJob(killing listen: String) throws -> Job {
    try writeTwoSteps()
    let first = try box.start("exec " + listen)
    try box.sh("await vitrine send --strict --wait")
    let job = try box.start("exec vitrine run --record r -- sh steps 'job step'")
    try box.sh("await test -e step.up; vitrine send --wait; kill -9 \(first.id); ends \(first.id)")
    return job
  }

  @Test(arguments: ["", "--record own", "--group $(id -gn)"], [true, false])
  func aRunsRecordIsWholeAfterARestartOfTheListener(flags: String, endsMeanwhile: Bool) throws {
    let listen = "vitrine --listen --output none \(flags)"
    let job = try startJob(killing: listen)
    if !endsMeanwhile { try box.sh(listen + " --daemon") }
    try box.write("step.end", "0")
    #expect(try job.wait().status == 0)
    try box.sh(listen + " --daemon; vitrine send --wait; test ! -s own")
    #expect(try lines().suffix(3).map(\.summary) == ["b running 1", "b done 1", "- done 1"])
  }

  @Test func nobodyTakesPathsThatOthersCouldHaveChosen() throws {
    let listen = "vitrine --listen --output none --group $(id -gn)"
    let job = try startJob(killing: listen)
    #expect(try box.sh("stat -c %a fifo.paths") == "600")
    try box.sh("chmod g+w fifo.paths; cp r before; echo 0 >step.end")
    #expect(try job.wait().status == 0)
    try box.sh("\(listen) --daemon; vitrine send --wait; cmp r before")
  }

  @Test(
    arguments: [
      "kill -9 $LISTENER", "kill $LISTENER", "vitrine send @quit", "vitrine send @release",
    ], [0, 1])
  func aRunsRecordGoesOnWithoutTheListener(ending: String, lastStatus: Int) throws {
    let listener = try box.start("exec vitrine --listen --splash --output none")
    try box.write(
      "job",
      """
      vitrine send '@plan a' '@plan b' '@plan c'; vitrine run --task a -- sleep 0.3
      vitrine run --task b -- sh -c '\(ending); until [ -e gone ]; do sleep 0.01; done'
      vitrine send '@info Serial: 7'; vitrine status --task a; vitrine status --task c; grep -c '"b".*"done"' r
      vitrine run --task c -- sh -c 'exit \(lastStatus)'
      """)
    try box.sh("await vitrine send --strict --wait")
    let job = try box.start("LISTENER=\(listener.id) exec vitrine run --record r -- sh job")
    try listener.wait()
    try box.write("gone", "")
    #expect(try job.wait().output == "done\nwaiting\n1\n")
    let end = lastStatus == 0 ? "done" : "failed"
    #expect(
      try lines().map(\.summary) == [
        "- running 1", "a waiting 1", "b waiting 1", "c waiting 1", "a running 1", "a done 1",
        "b running 1", "b done 1", "c running 1", "c \(end) 1", "- \(end) 1",
      ])
    let last = try #require(lines().last)
    #expect(last.info == ["Serial": "7"] && last.seconds >= 0.3)
    #expect(try box.run("test -e fifo.state").status == (ending.hasPrefix("kill") ? 0 : 1))
  }

  @Test(arguments: ["d/r", "pipe"]) func aRecordThatCannotBeReadBackOutlastsTheListener(
    path: String
  ) throws {
    try box.sh(
      """
      mkfifo pipe; exec 8<>pipe; vitrine --listen --daemon --output none
      vitrine run --record \(path) -- sh -c 'vitrine run --task a -- true; vitrine send @quit
        vitrine run --task b -- true; mkdir d'
      [ -e d/r ] || { echo >&8; sed '/^$/Q' <&8 >d/r; }
      """)
    #expect(
      try lines("cat d/r").map(\.summary) == [
        "- running 1", "a running 1", "a done 1", "b running 1", "b done 1", "- done 1",
      ])
  }

  @Test func aPipesRecordOutlastsTheListener() throws {
    _ = try box.run(
      """
      vitrine --listen --daemon --output none
      { echo '@task a'; await grep -q '"a"' r; vitrine send @quit; echo @fail; await grep -q failed r; } | vitrine --record r
      """)
    #expect(try outcomes() == ["failed  a"] && box.sh("ls -d fifo* 2>/dev/null || :") == "")
  }

  @Test func anotherRunDoesNotFailAJobWhoseListenerHasQuit() throws {
    try box.installJob()
    try box.sh(
      """
      vitrine --listen --daemon --output none
      vitrine run --record r -- sh -c 'vitrine send @quit; job one' &
      await test -e one.up; ! vitrine run -- false; echo 0 >one.end; wait $!
      """)
    #expect(try outcomes() == ["done  "])
  }

  @Test func aListenerIsNotAskedToWriteToARunsOwnStream() throws {
    try box.sh("vitrine --listen --daemon --output none")
    let result = try box.run(
      "vitrine run --record /dev/stdout -- sh -c 'vitrine send @quit; vitrine send 5'")
    #expect(
      result.output == "" && result.errors.contains("cannot write to this command's /dev/stdout"))
  }

  @Test(arguments: [
    "vitrine send '@plan a'", "kill -9 $LISTENER; ends $LISTENER; $listen --daemon",
  ])
  func theNextUnitNeverFindsTheLastOnesResults(between: String) throws {
    try writeTwoSteps()
    try box.sh(
      """
      listen='vitrine --listen --output none'; $listen & LISTENER=$!; await vitrine send --strict --wait
      vitrine run --record r --resume -- sh steps; \(between)
      vitrine run --record r --resume -- sh steps; vitrine send @quit
      """)
    #expect(try box.sh("cat ran") == "a\nb\na\nb")
  }

  @Test func anInterruptedRowGetsItsOutcome() throws {
    try box.sh("cp \(released)/record.jsonl r; \(run) --resume -- vitrine run --task write -- true")
    let write = try lines().filter { $0.task == "write" }.suffix(3)
    #expect(write.map(\.summary) == ["write failed 1", "write running 2", "write done 2"])
    #expect(write.first?.cause == "Interrupted")
  }

  @Test func aSecondQuitLeavesTheRecordOfARunAlone() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none
      vitrine run --record r -- sh -c 'vitrine send @release; vitrine send @quit; vitrine send "@task a" @done'
      test -z "$(ls -d fifo* 2>/dev/null)"
      """)
    #expect(try lines().suffix(2).map(\.summary) == ["a done 1", "- done 1"])
  }

  @Test func aJobThatFollowsAKilledOneAtOnceIsAJobOfItsOwn() throws {
    try box.installJob()
    let listener = try box.start("exec vitrine --listen --output none")
    try box.sh("await vitrine send --strict --wait")
    let run = "exec vitrine run --record r --resume --title"
    let old = try box.start("\(run) 2.4 -- sh -c 'vitrine send \"@task a\" @done; job old'")
    try box.sh("await test -e old.up; kill -STOP \(listener.id); kill -9 \(old.id); ends \(old.id)")
    let new = try box.start(
      "\(run) 2.5 -- sh -c 'job new; vitrine send \"@plan a\"; vitrine status --task a'")
    try box.sh(
      "await test -e new.up; kill -CONT \(listener.id); echo 0 >old.end; echo 0 >new.end")
    #expect(try new.wait().output == "waiting\n")
    #expect(try outcomes() == ["failed  ", "done  a"])
  }

  @Test(arguments: ["", "--resume"]) func aRecordIsTheSameWhateverTheArguments(flag: String) throws
  {
    try box.write("job", "vitrine send '@task a' @done; exit $STATUS")
    func record(_ arguments: String, status: Int) throws -> String {
      try box.run(
        """
        rm -f r r.inputs; STATUS=\(status) \(run) \(flag) -- sh job \(arguments)
        jq -c 'del(.time, .seconds)' r
        """
      ).output
    }
    let secrets = "Summer-20.24 --password hunter-42.zip --token https://h/k-47.11 --version 4711"
    #expect(try record("", status: 1) == record(secrets, status: 1))
    #expect(
      try box.sh("stat -c %a r.inputs; ! grep -e Summer -e hunter -e 47.11 r.inputs") == "600")
    #expect(try record("", status: 0) == record(secrets, status: 0))
    #expect(try box.sh("ls r*") == "r")
  }

  /// The first job leaves `a` done and `old` failed. The second has no row `old`.
  @Test(
    arguments: [
      ("'@title To 2.5' '@plan a'", false), ("'@plan a' '@title Wait' '@title To 2.5'", false),
      ("'@title Acme X200' '@plan a' '@title To 2.5'", false),
      ("'@title Acme X200' '@plan a' '@title Part 2 of 2.4' '@title Checking 1200 files'", true),
      ("'@plan a' '@title Welcome'", true), ("'@task b' @done @task '@title To 2.5'", true),
    ], [nil, "", "--on-demand"])
  func aScriptsTitleTellsAnotherVersion(second: (lines: String, resumes: Bool), listener: String?)
    throws
  {
    _ = try box.run(
      """
      \(run) -- vitrine send '@title Acme X200' '@title To 2.4' '@info From: 2.3' '@task a' @done \
        '@title Next is 2.5' '@task old' @fail
      """)
    if let listener { try box.sh("vitrine --listen --daemon --output none \(listener)") }
    try box.write(
      "job",
      """
      vitrine send '@info Serial: 7' \(second.lines); vitrine status --task a
      vitrine send '@task a' @done '@task b' @done
      """)
    let output = listener == nil ? "--output none" : ""
    let result = try box.run("vitrine run \(output) --record r --resume -- sh job")
    #expect(result.output == (second.resumes ? "inherited\n" : "waiting\n"))
    #expect(result.errors.contains("starts afresh") == !second.resumes)
    let end = try #require(lines().last)
    #expect(end.summary == (second.resumes ? "- failed 2" : "- done 1"))
    #expect(end.info == (second.resumes ? ["From": "2.3", "Serial": "7"] : ["Serial": "7"]))
    #expect(end.notPassed == (second.resumes ? ["old"] : []))
  }

  @Test func aJobThatHasStartedAfreshHasItsOwnOrderAndIsResumedItself() throws {
    func job(_ plans: String, _ version: String) throws -> [String] {
      try box.write(
        "job",
        """
        vitrine send \(plans) '@title Acme X200' '@title To \(version)'; vitrine status
        vitrine send '@task a' @done; exit 1
        """)
      return try Status(box.run("\(run) --resume -- sh job").output).rows
    }
    #expect(try job("'@plan a' '@plan b'", "2.4") == ["a waiting", "b waiting"])
    #expect(try job("'@plan z' '@plan a'", "2.5") == ["z waiting", "a waiting"])
    #expect(try job("'@plan z' '@plan a'", "2.5") == ["z waiting", "a done"])
  }

  @Test func aFailedRowThatIsSkippedLetsAResumedJobEnd() throws {
    _ = try box.run("\(run) -- vitrine send '@task old' @fail")
    try box.sh("\(run) --resume -- vitrine send --task old @skip")
    #expect(try outcomes() == ["failed  old", "done  old"])
  }

  /// The first job is left with `a` done. The second says how it finds that row.
  private func expect(_ first: String, then second: String, finds state: String) throws {
    let resumes = state != "waiting"
    // A file that this process has written may still be open in a child, and then cannot be run.
    try box.write(
      "text",
      """
      #!/bin/sh
      # For spring and autumn.
      case $1 in before) ;; --stage=two | 1) ;; --fetch) cp new os.img ;; --blank) echo x >blank.img ;; esac
      [ "$1" != --stick ] || IMAGE=stick.img
      VERSION=2.4; URL="http://10.0.0.1/os-3.1"; D=one; : "$D/a.img" "$(dirname "$0")/b.img" $2 $3
      : 2>&1 10 bookworm trixie
      vitrine send '@plan a' '@plan b'; vitrine status --task a
      [ -e once ] || { touch once; vitrine run --task a -- true; exit 1; }
      """)
    try box.sh(
      """
      cp text job; chmod +x job; mkdir one two; for copy in one/job two/job two/finish job-2.4 job-2.5; do cp job $copy; done
      printf '#!/bin/sh\\nexec ./job "$@"' >wrapper; chmod +x wrapper; { cat job; echo; echo :; } >longer
      echo old | tee os.img one/a.img b.img >stick.img; echo new | tee new >other.img; truncate -s 1M blank.img
      """)
    let earlier = try box.run(first)
    #expect(earlier.output == "waiting\n", "\(earlier.errors)")
    let result = try box.run(second)
    #expect(result.output == state + "\n")
    #expect(result.errors.contains("starts afresh") == !resumes)
    #expect(result.errors.isEmpty == (state == "done"), "\(result.errors)")
    if !resumes { #expect(!result.errors.contains("do not count")) }
    if state == "inherited" {
      #expect(
        ["do not count after a change in", "cannot compare"].contains(where: result.errors.contains)
      )
    }
    #expect(try lines().count { $0.summary == "- running 1" } == (resumes ? 1 : 2))
    #expect(try lines().last?.notPassed == (resumes ? ["b"] : ["a", "b"]))
  }

  @Test(
    arguments: [
      ("-- sh job 2.4", "-- sh job 2.5", "waiting"),
      ("-- sh job 2.3 2.4", "-- sh job 2.4 2.5", "waiting"),
      ("-- sh job spring.swu", "-- sh job autumn.swu", "waiting"),
      ("-- ./job spring", "-- ./job autumn", "waiting"),
      ("-- sh job 'a b.swu'", "-- sh job 'a c.swu'", "waiting"),
      ("-- sh job http://a/get?id=x", "-- sh job http://a/get?id=y", "waiting"),
      ("-- sh job --no-auth --release=41", "-- sh job --no-auth --release=42", "waiting"),
      ("-- env IMAGE=a.swu sh job", "-- env IMAGE=b.swu sh job", "waiting"),
      ("-- env TOKEN=a.b sh job", "-- env TOKEN=c.d sh job", "inherited"),
      ("-- ./job", "-- ./job b.img", "waiting"),
      ("-- ./job <os.img", "-- ./job <other.img", "waiting"),
      ("-- ./job os.img", "-- two/finish /data/app.db", "inherited"),
      ("-- ./job /dev/sdy", "-- two/finish /data/app.db", "inherited"),
      ("-- ./job os.img", "-- two/finish other.img", "waiting"),
      ("-- sh -c 'sh job spring.swu'", "-- sh -c 'sh job autumn.swu'", "waiting"),
      ("-- sh job $(seq 100 300) x", "-- sh job $(seq 100 300) y", "waiting"),
      ("-- ./job --version 2", "-- ./job --version 3", "waiting"),
      ("-- ./job 10", "-- ./job 11", "waiting"),
      ("-- ./job os.img 2", "-- ./job os.img 3", "waiting"),
      ("-- ./job --release bookworm", "-- ./job --release trixie", "waiting"),
      ("-- env -u a-1.swu ./job", "-- env -u a-2.swu ./job", "waiting"),
      ("-- sh -c './job 2.4'", "-- sh -c './job 2.5'", "waiting"),
      ("-- ./job os.img", "-- $PWD/job $PWD/./os.img", "done"),
      ("-- ./wrapper before", "-- ./wrapper after", "inherited"),
      ("-- env PHASE=before ./job", "-- env PHASE=after ./job", "inherited"),
      ("-- one/job", "-- two/job", "waiting"), ("-- ./job-2.4", "-- ./job-2.5", "waiting"),
      ("--title '2.4 beta 1' -- sh job", "--title '2.4 beta 2' -- sh job", "waiting"),
      ("--title '2.3 to 2.4' -- sh job", "--title '2.4 to 2.3' -- sh job", "waiting"),
      ("--title 'Release 9' -- sh job", "--title 'Release 10' -- sh job", "waiting"),
      ("--title 'To 2.4-rc1' -- sh job", "--title 'Update to 2.4-rc2' -- sh job", "waiting"),
      ("--title 'To 2.4.' -- sh job", "--title 'To 2.4, continued' -- sh job", "inherited"),
      ("--title 'Part 1' -- sh job", "--title 'Part 2' -- sh job", "inherited"),
      ("-- sh job before os.img", "-- ./job after os.img", "inherited"),
      ("-- sh job --stage=one", "-- sh job --stage=two", "inherited"),
      ("-- sh job bookworm", "-- sh job trixie", "inherited"),
      ("-- sh <job", "-- sh <job", "done"), ("-- sh <job", "-- sh <longer", "inherited"),
      ("-- nice -n 1 ./job", "-- nice -n 2 ./job", "inherited"),
      ("-- sh job --dry-run", "-- sh job", "inherited"),
      ("--title 'To 2.4' -- sh job", "--title '2.4 to 2.5' -- sh job", "inherited"),
      ("--title 'To 2.4' -- sh job -v 1", "--title 'To 2.4' -- ./job -v 1", "done"),
      ("-- sh job 1", "-- sh job 2", "inherited"),
      ("-- sh job 2.4", "-- sh job", "inherited"), ("-- sh job -v", "-- sh job -q", "inherited"),
      ("-- one/job os.img", "-- two/finish os.img", "inherited"),
      ("-- timeout 500 sh job", "-- timeout 600 bash -eo pipefail job", "inherited"),
      ("-- sh -c 'sh job 3>one.log'", "-- sh -c 'sh job 3>two.log'", "inherited"),
      ("-- sh job --fetch os.img", "-- sh job --fetch os.img", "done"),
      ("-- sh job --blank blank.img", "-- sh job --blank blank.img", "done"),
    ], [false, true])
  func aJobForAnotherVersionInheritsNothing(
    jobs: (first: String, second: String, state: String), hasListener: Bool
  ) throws {
    if hasListener { try box.sh("vitrine --listen --daemon --output none") }
    let run = "vitrine run --record r --resume " + (hasListener ? "" : "--output none ")
    let between = hasListener ? "vitrine run --title 'To 1.9' -- true; " : ""
    try expect(run + jobs.first, then: between + run + jobs.second, finds: jobs.state)
  }

  @Test(arguments: [
    ("os.img", "cp new os.img", "waiting"), ("--stick", "cp new stick.img", "waiting"),
    ("os.img", "ln -sf new os.img", "waiting"),
    ("os.img", "rm os.img; echo old >os.img", "done"),
    ("--stick", "sed -i s/stick.img/other.img/ job", "waiting"),
    ("", "export IMAGE=other.img", "waiting"),
    ("", "sed -i s/=2.4/=2.5/ job", "waiting"), ("", "sed -i s/3.1/3.2/ job", "waiting"),
    ("", "sed -i s/10.0.0.1/10.0.0.2/ job", "inherited"), ("", "cp new one/a.img", "waiting"),
    ("", "cp new b.img", "waiting"), ("os.img", "rm os.img", "done"),
    ("os.img", "rm r.inputs", "inherited"),
    ("os.img", ": >r.inputs", "waiting"), ("", ": >r.inputs", "inherited"),
    ("os.img", "chmod 600 os.img", "done"), ("os.img", "cp -p os.img x; mv x os.img", "done"),
  ])
  func anImageIsKnownByItsContent(argument: String, between: String, state: String) throws {
    let job = "\(run) --resume -- sh job \(argument)"
    try expect(job, then: "\(between); \(job)", finds: state)
  }

  @Test(
    arguments: [
      ": m/*.img", "for f in $PWD/m/os?.img; do :; done", "cd m; : os1.img", "cd \"$D\" && : *.img",
      "(cd m; : ./os1.img)", ": \"$D\"/*.img", ": file://$PWD/m/os1.img",
      "H=$(dirname $0); : \"$H/m/os1.img\"",
    ], [(":", "done"), ("echo new >m/os1.img", "waiting")])
  func anImageIsFoundByAPatternAndInAnotherFolder(
    use: String, next: (change: String, state: String)
  ) throws {
    try box.write(
      "job",
      "D=m\nvitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done\n\(use)\nfalse"
    )
    let job = "\(run) --resume -- sh job"
    let result = try box.run("mkdir m; echo old >m/os1.img; \(job); \(next.change); \(job)")
    #expect(result.lines == ["waiting", next.state])
  }

  /// The file has 7 MB.
  @Test(arguments: [
    ("m/zImage", "m/zImage", "waiting"), ("$PWD/m/vmlinuz", "m/vmlinuz", "waiting"),
    ("m/swapfile", "m/swapfile", "done"), ("m/os-*-$B.img", "m/os-1-.img", "waiting"),
    ("m/app.data", "m/app.data", "done"), ("m/*.img", "m/backup.tgz", "done"),
    ("; cd m; : os-${V}-*.img", "m/os-1-a.img", "waiting"),
  ])
  func whetherAFileIsAnImageDependsOnItsName(word: String, file: String, state: String) throws {
    try box.write(
      "job",
      "vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; : \(word); false"
    )
    let job = "\(run) --resume -- sh job"
    let result = try box.run("mkdir m; seq 999999 >\(file); \(job); seq 2 999999 >\(file); \(job)")
    #expect(result.lines == ["waiting", state])
  }

  @Test(arguments: [
    ("r7", "r8", false), ("rev7", "rev8", false), ("release-7", "release-8", false),
    ("steps 1 to 3", "steps 4 to 6", true), ("part 1", "part 2", true), ("sda1", "sda2", true),
  ])
  func aTitleMayNameItsReleaseWithOneDigit(first: String, second: String, resumes: Bool) throws {
    try box.write(
      "job",
      "vitrine send \"@title Update $(cat t)\" '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false"
    )
    let job = "\(run) --resume -- sh job"
    let result = try box.run("echo \(first) >t; \(job); echo \(second) >t; \(job)")
    #expect(result.lines == ["waiting", resumes ? "done" : "waiting"])
  }

  /// The station's script goes on, so no Done comes between its units.
  @Test(
    arguments: ["", "--record r", "--timing t"],
    ["", "--record r", "--record r --resume", "--timing t"])
  func aStationsNextUnitInheritsNoRow(first: String, second: String) throws {
    try box.write(
      "job",
      "vitrine send '@plan a' '@plan b'; vitrine status --task b; vitrine send '@task a' @done '@task b' @done"
    )
    let result = try box.run(
      "vitrine --listen --daemon --output none; vitrine run \(first) -- sh job; vitrine run \(second) -- sh job; :"
    )
    #expect(result.lines == ["waiting", "waiting"])
  }

  @Test(
    arguments: [
      ("vitrine send '@plan a' '@plan b'", ":"), (":", ":"),
      ("vitrine send '@plan a' '@plan b'", "vitrine run --task label -- true"),
      ("vitrine send \"@plan new$n\" '@plan a' '@plan b'", ":"),
      ("vitrine send '@plan a' '@plan b' '@plan optional'", ":"),
      ("printf '@plan a\\n@plan b\\n' >$VITRINE_FIFO", ":"),
    ],
    [
      "vitrine --listen --daemon --output none; sh station",
      "vitrine run --output none -- sh station",
      "vitrine run --output none -- sh station --record r --resume",
      "vitrine run --output none --record r -- sh station",
    ])
  func aStationSkipsNoStepOfAnyUnit(script: (plan: String, between: String), start: String) throws {
    try box.write(
      "unit",
      """
      \(script.plan)
      for r in a b; do [ "$(vitrine status --task $r)" = done ] || vitrine run --task $r -- echo $r$n; done
      """)
    try box.write(
      "station", "for n in 1 2 3; do n=$n vitrine run \"$@\" -- sh unit; \(script.between); done")
    #expect(try box.run(start).lines == ["a1", "b1", "a2", "b2", "a3", "b3"])
  }

  /// The listener finds the first unit's plan in its FIFO, and that unit's start in its socket.
  @Test func aSlowListenerLetsNoUnitSkipWhatTheFIFOHasPlanned() throws {
    try box.write(
      "unit",
      """
      printf '@plan a\\n@plan b\\n' >fifo; kill -CONT $(cat listener)
      for r in a b; do [ "$(vitrine status --task $r)" = done ] || vitrine run --task $r -- echo $r$n; done
      """)
    let listener = try box.start("exec vitrine --listen --output none")
    let result = try box.run(
      """
      await vitrine send --strict --wait; echo \(listener.id) >listener; kill -STOP \(listener.id)
      for n in 1 2; do n=$n vitrine run -- sh unit; done; :
      """)
    #expect(result.lines == ["a1", "b1", "a2", "b2"])
  }

  @Test(arguments: [
    "--output none", "--output none --record r", "--output none --record r --resume",
  ])
  func twoRunsThatShareAPlanAreOneJob(flags: String) throws {
    try box.write("half", "vitrine send '@plan a' '@plan b'; vitrine run --task $1 -- true")
    let states = try box.sh(
      """
      vitrine run \(flags) -- sh -c 'for r in a b; do vitrine run -- sh half $r; done
      vitrine status --task a; vitrine status --task b'
      """)
    #expect(states == "done\ndone")
  }

  @Test func aRetryInsideAResumableJobSkipsWhatIsDone() throws {
    try box.write(
      "job",
      "vitrine send '@plan a'; vitrine status --task a; vitrine run --task a -- true; false")
    let result = try box.run(
      "\(run) --resume -- sh -c 'vitrine run -- sh job || vitrine run -- sh job'")
    #expect(result.lines == ["waiting", "done"])
  }

  @Test(
    arguments: [
      "vitrine send '@fail Wrong label'; exit 1", "vitrine send @fail",
      "vitrine run --task radio -- false; exit", "vitrine run --task radio -- false",
    ],
    [
      "vitrine --listen --daemon --output none; sh station",
      "vitrine run --output none -- sh station",
    ])
  func aUnitsFailureIsNotInTheNextOnesRecord(failure: String, start: String) throws {
    try box.write("unit", "vitrine run --task a -- true; if [ $1 = 1 ]; then \(failure); fi; :")
    try box.write("station", "for n in 1 2; do vitrine run --record r -- sh unit $n; done")
    _ = try box.run(start)
    let ends = try lines().filter { $0.notPassed != nil }
    #expect(ends.map(\.state) == ["failed", "done"] && ends.last?.notPassed == [])
  }

  @Test(
    arguments: [
      ("vitrine run --task a -- test $n != 2", "vitrine send @reset"),
      ("vitrine run -- test $n != 2", "vitrine send @reset"),
      ("[ $n != 2 ] || vitrine send @fail", "vitrine send @reset"),
      ("vitrine send '@task a' 50; [ $n != 2 ] || vitrine send @fail", "vitrine send @reset"),
      (
        "vitrine run --task b -- true; vitrine send '@notice Press it'; vitrine run --task a -- test $n != 2",
        "vitrine send @reset"
      ),
      ("vitrine run -- test $n != 2", "echo @reset >$VITRINE_FIFO"),
      ("vitrine run -- test $n != 2", "vitrine send '@info Serial: next' @reset"),
      ("vitrine run -- test $n != 2", "vitrine send '@notice Next unit' @reset"),
      ("vitrine run --task a -- test $n != 2", "vitrine send '@notice Next unit' @reset"),
      ("vitrine run --task a -- test $n != 2", "vitrine send '@busy Waiting' @reset"),
      ("vitrine run --task a -- test $n != 2", "vitrine run -- true; vitrine send @reset"),
    ], [false, true])
  func eachUnitOfAStationUnderOneRunGetsItsOutcome(
    unit: (work: String, end: String), hasListener: Bool
  ) throws {
    if hasListener { try box.sh("vitrine --listen --daemon --output none") }
    try box.write(
      "station",
      "for n in 1 2 3; do vitrine send \"@info Serial: $n\"; \(unit.work); vitrine send @done; \(unit.end); done"
    )
    _ = try box.run("vitrine run --record r \(hasListener ? "" : "--output none") -- sh station")
    let ends = try lines().filter { $0.notPassed != nil }
    #expect(
      ends.map { "\($0.state) \($0.info?["Serial"] ?? "")" } == ["done 1", "failed 2", "done 3"])
  }

  @Test(arguments: [
    "vitrine send @reset", "vitrine send @done 50 @reset",
    "vitrine run -- sh -c 'touch up; cat gate' & until [ -e up ]; do :; done; vitrine send @done @reset; : >gate; wait",
  ])
  func aUnitThatIsResetBeforeItsEndHasNotPassed(ending: String) throws {
    try box.write("station", "mkfifo gate; vitrine run --task a -- true; \(ending)")
    _ = try box.run("\(run) -- sh station")
    #expect(try lines().filter { $0.task == nil }.prefix(2).map(\.state) == ["running", "reset"])
  }

  @Test(arguments: [("exit 1", "failed"), ("vitrine run -- true", "done"), (":", "done")])
  func aNoticeAfterADoneDoesNotEndTheJob(rest: String, state: String) throws {
    try box.write(
      "job",
      "vitrine run --task a -- true; vitrine send '@info Serial: 7' @done '@notice Remove it'; \(rest)"
    )
    _ = try box.run("\(run) -- sh job")
    let ends = try lines().filter { $0.notPassed != nil }
    #expect(ends.map(\.state) == [state] && ends.last?.info == ["Serial": "7"])
  }

  @Test(arguments: ["vitrine send @fail", "vitrine run --task radio -- false"])
  func aFailureThatNoRecordHasOutlastsARecordedPart(failure: String) throws {
    try box.write("part", "\(failure); :")
    try box.write(
      "job", "vitrine run -- sh part; vitrine run --record r -- true; vitrine status >s")
    _ = try box.run("vitrine run --output none -- sh job")
    #expect(try Status(box.sh("cat s")).state == "failed")
  }

  @Test(
    arguments: ["vitrine send @fail", "vitrine run --task radio -- false"], ["", "--record q"])
  func aRecordedPartThatExitsWith0StillFailsTheWhole(failure: String, next: String) throws {
    try box.write("part", "\(failure); :")
    try box.write("job", "vitrine run --record r -- sh part || exit; vitrine run \(next) -- true")
    try box.sh("vitrine --listen --daemon --output none")
    try box.sh("vitrine run -- sh job")
    #expect(try box.status().state == "failed")
  }

  @Test(arguments: [
    ("L=log/up; : $L.1.gz", "log/up.1.gz"), ("N=$(cat n); : m/$N.bin", "seed.bin"),
    ("find m -name '*.gz' -mtime +30 -delete", "m/a.gz"),
    ("echo 'show() { ls m/kernel8.'img'; }' >lib; . ./lib", "m/kernel8.img"),
    ("echo '. m/lsb-release' >lib; . ./lib", "m/lsb-release"),
  ])
  func aFileThatIsNotTheJobsImageMayChange(line: String, file: String) throws {
    try box.write(
      "job",
      "\(line); vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false"
    )
    let job = "\(run) --resume -- sh job"
    let result = try box.run(
      "mkdir m log; echo X=1 >\(file); \(line); \(job); echo X=2 >\(file); \(job)")
    #expect(result.lines == ["waiting", "done"])
  }

  @Test func aUnitThatWasResumedLeavesNoResultToTheNext() throws {
    try box.write(
      "unit",
      """
      [ "$(vitrine status --task a)" = done ] || vitrine run --task a -- echo $n
      [ $n != 1 ]
      """.replacingOccurrences(of: "$n", with: "$(cat n)"))
    let unit = "vitrine run --record r --resume"
    let result = try box.run(
      """
      echo 1 >n; \(unit) --output none -- sh unit
      vitrine run --output none -- sh -c 'for n in 2 3; do echo $n >n; \(unit) -- sh unit; done'
      """)
    #expect(result.lines == ["1", "3"])
  }

  @Test(
    arguments: [
      (". \"$(dirname \"$0\")/c/site.conf\"", "job/c/site.conf"),
      ("H=$(cd \"$(dirname \"$0\")\" && pwd); . \"$H/c/site.conf\"", "job/c/site.conf"),
      ("C=$PWD/m; . \"$C/site.conf\"", "m/site.conf"), (". \"${C:-./m/site.conf}\"", "m/site.conf"),
      ("echo '. m/site.conf' >lib; . ./lib", "m/site.conf"),
      ("U=$PWD; I=$U/m; : \"$I/os.img\"", "m/os.img"), ("I=${3:-m/os.img}", "m/os.img"),
      (": \"${0%/*}/c/os.img\"", "job/c/os.img"),
      (": \"$(dirname $0)/boot/zImage\"", "job/boot/zImage"),
      ("S=${1:?a folder}; : \"$S/zImage\"", "m/zImage"), (": $1/sub/os.img", "m/sub/os.img"),
      (": os-$(uname -s).img", "os-Linux.img"), ("V=$(cat v); : m/os-$V.img", "m/os-.img"),
      ("for p in boot root; do : m/$p-*.img; done", "m/root-1.img"),
      (
        "echo >lib; for n in 1 2 3 4 5 6 7 8; do echo $n >c-$n.tgz; done; : c-$(date +%F).tgz m/*.img",
        "m/os.img"
      ),
      ("I=$(find m -name '*.img')", "m/os.img"), (". m/$(uname -s).conf", "m/Linux.conf"),
      ("for f in m/*.conf; do . \"$f\"; done", "m/site.conf"),
      ("cd \"$(dirname \"$0\")\"; : \"$PWD/c/os.img\"", "job/c/os.img"),
      ("H=$(dirname $0); [ -d $H ] || H=/usr; : $H/c/os.img", "job/c/os.img"),
      ("T=$(cd $(dirname $0)/.. && pwd); : $T/far/a.img", "far/a.img"),
      ("echo D=m/sub >lib; D=none; . ./lib; : $D/os.img", "m/sub/os.img"),
      (": m/vmlinuz-6.1", "m/vmlinuz-6.1"), ("H=m; I=${3:-${H}/os.img}", "m/os.img"),
      (": $2", "far/os.img"),
      ("f() { : $D/os.img; }\nD=m/sub", "m/sub/os.img"),
      ("echo D=m/sub >lib; . ./lib; : $D/os.img", "m/sub/os.img"),
    ], [false, true])
  func aFileIsFoundThroughTheScriptsVariables(use: (line: String, file: String), changes: Bool)
    throws
  {
    try box.sh(
      "mkdir -p job/c job/boot m/sub far; echo X=1 >\(use.file); \(use.line.hasPrefix("echo") ? use.line : ":")"
    )
    let line =
      use.line.hasPrefix("echo") ? String(use.line.drop { $0 != ";" }.dropFirst()) : use.line
    try box.write(
      "job/s",
      "\(line)\nvitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false"
    )
    let job = "\(run) --resume -- sh job/s m file://$PWD/far/os.img"
    let result = try box.run("\(job); echo X=\(changes ? 2 : 1) >\(use.file); \(job)")
    #expect(result.lines.count == 2 && (result.lines.last == "done") == !changes)
  }

  @Test func aRotatedLogIsNoImage() throws {
    try box.write(
      "job",
      "vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; : log/*.gz; false"
    )
    let job = "\(run) --resume -- sh job"
    #expect(
      try box.run("mkdir log; echo 1 >log/a.gz; \(job); echo 2 >log/a.gz; \(job)").lines == [
        "waiting", "done",
      ])
  }

  /// The image has 5 MiB. Between the two jobs it is cut off, as by a download, or changed further in.
  @Test(
    arguments: [
      ("truncate -s 2M $f", "inherited"),
      ("echo x | dd of=$f bs=1M seek=3 conv=notrunc", "inherited"),
      ("echo x | dd of=$f bs=1M seek=4 conv=notrunc", "waiting"),
    ],
    [("os.img", "os.img"), ("firmware", "firmware"), ("new.d/os.img", "new.d")])
  func aLargeImageIsKnownBySamples(
    change: (command: String, state: String), image: (path: String, argument: String)
  ) throws {
    let job = "\(run) --resume -- sh job \(image.argument)"
    try expect(
      "mkdir new.d; seq 999999 | head -c 5M >\(image.path); " + job,
      then: "f=\(image.path); \(change.command); \(job)", finds: change.state)
  }

  /// The job is killed while it writes over an image of the last update.
  @Test(
    arguments: [
      "echo new >os.img", "rm os.img; echo new >os.img", "echo new >part; mv part os.img",
    ],
    [false, true])
  func aJobsOwnChangeOfAnImageIsNoOtherUpdate(change: String, hasListener: Bool) throws {
    try box.write(
      "job",
      """
      vitrine send '@plan a'; vitrine status --task a; [ ! -e up ] || exit 0
      vitrine send '@task a' @done '@task b' 5; \(change); touch up; cat gate
      """)
    try box.sh("echo old >os.img; mkfifo gate")
    if hasListener { try box.sh("vitrine --listen --daemon --output none") }
    let job = "vitrine run --record r --resume \(hasListener ? "" : "--output none") -- sh job"
    let first = try box.start("exec " + job)
    try box.sh(
      "await test -e up; await grep -qF '*' r.inputs; kill -9 \(first.id); ends \(first.id); : >gate"
    )
    #expect(try box.run(job).output == "done\n")
  }

  /// The script is an installer with an archive at its end. Its images are too large to be read whole.
  @Test(arguments: [
    (":", ":", "done"), (":", "echo more >>job", "inherited"),
    (":", "mv images/a.img images/c.img", "inherited"), (":", "touch images/a.img", "inherited"),
    ("touch images/a.img", ":", "done"), ("mv images/a.img images/c.img", ":", "done"),
    ("rm -f images/b.img", ":", "done"), (":", "echo 2.5 >manifest", "inherited"),
    (":", "echo 2.4 >manifest", "done"), ("echo x >>manifest", ":", "done"),
    (":", "echo FROM=there >settings", "inherited"), (":", "echo ID=new >os-release", "done"),
    ("chmod 600 settings", "echo FROM=there >settings", "inherited"),
    ("if true; then . ./other 2>/dev/null; fi # site", "echo A=2 >other", "inherited"),
    ("C=./other; . \"${C}\"", "echo A=2 >other", "inherited"),
    (":", "export CHANNEL=beta", "inherited"), (":", "export API_TOKEN=2 HOME=/ UNUSED=1", "done"),
  ])
  func onlyAChangeBetweenTwoStartsMakesARowInherited(within: String, between: String, state: String)
    throws
  {
    try box.write(
      "job",
      """
      . "$(dirname "$0")/settings"; . ./os-release; : $CHANNEL $API_TOKEN $HOME
      vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; \(within)
      exit 1
      \0
      """)
    let job = "\(run) --resume -- sh job images manifest"
    let result = try box.run(
      """
      mkdir images; seq 999999 | tee images/a.img >images/b.img; touch -d 2001-01-01 images/*
      echo A=1 >other; echo 2.4 >manifest; echo FROM=here >settings; echo ID=old >os-release; export CHANNEL=stable API_TOKEN=1
      \(job); \(between); \(job)
      """)
    #expect(result.lines == ["waiting", state])
  }

  @Test func aScriptWithAnArchiveAtItsEndKnowsItsModes() throws {
    let job = "\(run) --resume -- sh large"
    try expect(
      "{ cat job; echo; echo exit; head -c 1M /dev/urandom; } >large; \(job) before",
      then: "\(job) after",
      finds: "inherited")
  }

  /// The job never ends. Each start skips the rows that it finds done, and renames one of them.
  @Test(
    arguments: ["vitrine run --task $id -- true", "vitrine send --task $id @done"], [false, true])
  func aCommandSkipsOnlyTheRowsThatItHasDoneItself(work: String, hasListener: Bool) throws {
    try box.write(
      "job",
      """
      case $1 in stable | beta) ;; esac; vitrine send "@plan b Row of $1"
      for id in $(cat rows); do
        [ "$(vitrine status --task $id)" = done ] || { echo $1 $id; \(work); }
      done
      vitrine status >status; exit 1
      """)
    if hasListener { try box.sh("vitrine --listen --daemon --output none") }
    let job = "vitrine run --record r --resume \(hasListener ? "" : "--output none") -- sh job"
    let result = try box.run(
      """
      echo a b >rows; \(job) stable; \(job) stable; echo a >rows; \(job) beta
      jq -c '[.tasks[] | [.id, .state, .inherited]] | sort' status
      echo a b >rows; \(job) beta; \(job) beta
      """)
    #expect(
      result.lines == [
        "stable a", "stable b", "beta a", #"[["a","done",null],["b","done",true]]"#, "beta b",
      ])
  }

  /// Boots up to `times` times, each with an ID of its own, until the job does not reboot. Returns what it has done.
  private func boot(_ command: String, times: Int = 12, hasListener: Bool = false) throws
    -> Job.Result
  {
    try box.write(
      "job",
      """
      : $LEASE; [ -z "$(cat title)" ] || vitrine send "@title $(cat title)"
      [ ! -e offline ] || exit 1
      [ -e unplanned ] || vitrine send '@plan write' '@plan test'
      [ ! -e fetch ] || sh fetch
      if [ "$(vitrine status --task write)" != done ]; then
        vitrine run --task write -- sh -c 'echo write' - m.$(echo img); touch rebooting
        [ ! -e row ] || vitrine send '@task reboot' '# Rebooting' @busy
        kill $VITRINE; exec sleep 600
      fi
      vitrine run --task test -- echo test
      """)
    try box.write(
      "boots",
      """
      : >id; : >title; mount --bind id /proc/sys/kernel/random/boot_id; seq 999999 >large
      softly() {
        echo same >id; mount -t tmpfs none /run; mkdir -p /run/systemd/units
        ln -s $n /run/systemd/units/invocation:systemd-journald.service
      }
      run() { sh -c 'export VITRINE=$$; exec vitrine run --record r --resume "$@"' sh \(hasListener ? "" : "--output none") "$@"; }
      for n in $(seq \(times)); do
        echo boot-$n >id; rm -f rebooting; \(hasListener ? "vitrine --listen --daemon --output none" : ":")
        \(command)
        status=$?; vitrine send @quit; [ -e rebooting ] || { echo status $status; exit; }
      done
      """)
    return try box.run("unshare -rm sh boots")
  }

  @Test(
    arguments: [
      ("LEASE=$n run -- sh job", "$LEASE"), ("run -- timeout 10$n sh job", "the arguments"),
      ("cp large os.img; touch -d $((2000 + n))-01-01 os.img; run -- sh job os.img", "/os.img"),
      ("mkdir d$n; cp -p large d$n/os.img; run -- sh job d$n/os.img", "the arguments"),
      ("echo $n >os.img; run -- sh job os.img", "/os.img"),
      ("run --title \"Boot 1$n\" -- sh job", "the title"),
      ("echo cp n m.img >fetch; { echo $n; cat large; } >n; run -- sh job", "an image"),
      (
        "echo cp n m.img >fetch; { echo $n; cat large; } >n; run -- sh job || [ -e rebooting ] || run -- sh job",
        "an image"
      ),
      ("echo Boot 1$n >title; run -- sh job", "the title"),
      ("echo Boot 1$n >title; run -- sh job || [ -e rebooting ] || run -- sh job", "the title"),
      ("touch offline; LEASE=$n run -- sh job; rm offline; LEASE=$n run -- sh job", "$LEASE"),
      ("softly; LEASE=$n run -- sh job", "$LEASE"),
      ("echo $((n / 4)) >small.conf; LEASE=$n run -- sh job small.conf", "$LEASE"),
      ("touch row; LEASE=$n run -- sh job", "$LEASE"),
      (
        "touch row; for try in 1 2 3; do LEASE=$n$try run --title \"Try $n$try\" -- sh job; [ ! -e rebooting ] || break; done; false",
        "the title, $LEASE"
      ),
    ], [false, true])
  func aJobThatChangesAtEachBootDoesNotRebootForEver(
    job: (command: String, cause: String), hasListener: Bool
  ) throws {
    let result = try boot(job.command, hasListener: hasListener)
    #expect(result.lines == Array(repeating: "write", count: 10) + ["status 1"])
    let end = try #require(lines().last)
    #expect(end.state == "failed" && end.cause?.contains(job.cause + "; leave out") == true)
    #expect(result.errors.contains("each reboot brings a change in"))
  }

  @Test func aLoopWhoseChangesTakeTurnsEndsToo() throws {
    let command = "[ $((n % 2)) = 0 ] || echo >>job; LEASE=$((n / 2)) run -- sh job"
    #expect(try boot(command).lines == Array(repeating: "write", count: 10) + ["status 1"])
  }

  @Test(arguments: [
    "touch unplanned; run --title \"Boot 1$n\" -- sh job",
    "LEASE=$n run -- sh -c ': $LEASE; vitrine send --task net @fail; . ./job'",
  ])
  func aLoopWithNoPlanOrWithAFailedRowEndsLater(command: String) throws {
    let result = try boot(command, times: 102)
    #expect(result.lines == Array(repeating: "write", count: 100) + ["status 1"])
  }

  /// The last two are updates that are days apart, and tries with no reboot between them.
  @Test(arguments: [
    ("run -- sh job", 1, true), ("LEASE=$((n > 1)) run -- sh job", 2, true),
    ("LEASE=$((n > 9 ? 10 : n)) run -- sh job", 10, true),
    ("touch -c -d '1 day ago' r; LEASE=$n run -- sh job", 12, false),
    ("echo same >id; LEASE=$n run -- sh job", 12, false),
  ])
  func noOtherJobIsTakenForALoop(command: String, writes: Int, ends: Bool) throws {
    let expected = Array(repeating: "write", count: writes) + (ends ? ["test", "status 0"] : [])
    #expect(try boot(command).lines == expected)
  }

  /// The first two are releases that reboot after Done and before it. The third only waits, and does nothing again.
  @Test(arguments: [
    "run --title 2.$n -- vitrine run --task a -- echo $n; touch rebooting",
    "run --title 2.$n -- sh -c 'vitrine run --task a -- echo $0; touch rebooting; false' $n",
    "N=$n run -- sh -c '[ $N != 1 ] || vitrine send --task a @done; echo $N; touch rebooting; false'",
  ])
  func aJobMayRebootOftenWithoutLooping(command: String) throws {
    #expect(try boot(command).lines == (1...12).map(String.init))
  }

  /// The eleventh boot is refused, and `retry` follows in that boot. From then on, nothing changes.
  @Test(arguments: [
    (":", ["boot", "write"]), ("LEASE=99 job", ["boot", "write"]),
    ("echo >>job; LEASE=99 job", ["write", "boot"]),
    ("touch -d -1hour r; LEASE=99 job", ["write", "boot"]),
  ])
  func aRefusalEndsWithARepairOrTheNextBoot(retry: String, next: [String]) throws {
    let result = try boot(
      """
      job() { run --title 'To 2.4' -- sh job; }; LEASE=$((n > 11 ? 99 : n)) job ||
      { [ $n != 11 ] || { \(retry); echo boot; touch rebooting; }; }
      """, times: 13)
    #expect(result.lines == Array(repeating: "write", count: 10) + next + ["test", "status 0"])
  }

  @Test func aJobThatGetsFurtherAtEachBootMayHaveAnotherCommandEachTime() throws {
    let command = "run -- sh -c \"vitrine run --task r$n -- echo $n; touch rebooting; false\""
    #expect(try boot(command).lines == (1...12).map(String.init))
  }

  @Test func aHalfWithNoArgumentsDoesNotMakeAJobForgetThem() throws {
    try box.write(
      "job", "vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false")
    let output = try box.run(
      "for image in x a.swu 'z a.swu' '' 'y z a.swu' 'y z a.swu' b.swu; do \(run) --resume -- sh job $image; done"
    )
    #expect(
      output.lines == [
        "waiting", "waiting", "inherited", "inherited", "inherited", "done", "waiting",
      ])
  }

  @Test func zerosInTheInputsDoNotDamageThemForLaterStarts() throws {
    try box.write(
      "job", "vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false")
    let job = "\(run) --resume -- sh job a.swu"
    let output = try box.run("\(job); printf '1\\0002=*\\n' >>r.inputs; \(job) -v; \(job) -v")
    #expect(output.lines == ["waiting", "inherited", "done"])
  }

  @Test func inputsWaitForTheDiskWithTheirJob() throws {
    try box.write(
      "job", "vitrine send '@plan a'; vitrine status --task a; vitrine send '@task a' @done; false")
    let output = try box.run(
      """
      vitrine --listen --daemon --output none; vitrine run --record d/r -- sh job a.swu; mkdir d; vitrine send @quit
      vitrine run --output none --record d/r --resume -- sh job b.swu
      """)
    #expect(output.lines == ["waiting", "waiting"] && output.errors.contains("starts afresh"))
  }

  @Test(arguments: [("2.4", 4), ("2.5", 0)])
  func releasedInputsAreCompared(version: String, rowCount: Int) throws {
    try box.write("job", "vitrine status")
    try box.sh("cp \(released)/record.jsonl r; cp \(released)/record.jsonl.inputs r.inputs")
    #expect(
      try Status(box.run("\(run) --resume -- sh job \(version)").output).rows.count == rowCount)
  }

  @Test func aRunDoesNotSplitTheListenersOwnJob() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none --record r; vitrine send '@plan a' '@plan b' '@task a' @done
      vitrine run --record other -- true; vitrine send '@task b' @done @task @done; test ! -e other
      """)
    #expect(try outcomes() == ["done  "] && lines().count { $0.task == nil } == 2)
  }

  @Test func aRunResumesFromTheListenersOwnRecord() throws {
    try box.sh("cp \(released)/record.jsonl r; vitrine --listen --daemon --output none --record r")
    let status = try Status(box.run("vitrine run --record r --resume -- vitrine status").output)
    #expect(status.rows.first == "fetch done")
    try box.sh("vitrine send @reset '@task later' @done; grep later r")
  }

  @Test func aRestartOfTheListenerDoesNotSplitAJob() throws {
    let listen = "vitrine --listen --output none --record r"
    let first = try box.start("exec " + listen)
    try box.sh(
      """
      await vitrine send --strict '@info Serial: A' '@plan b' '@task a' @done; kill -9 \(first.id); ends \(first.id)
      \(listen) --daemon; vitrine send '@task b' @done @task @done
      """)
    #expect(try outcomes() == ["done A "] && lines().count { $0.task == nil } == 2)
  }

  /// Each `restart` must leave the record as it would be without one.
  @Test(arguments: [
    ("--record r", "vitrine send '@task a' @done @task @done; restart KILL; vitrine send @done"),
    (
      "--record r",
      "for n in 1 2; do vitrine run --task a -- true; vitrine send @done; restart KILL; done"
    ),
    (
      "--record r",
      "vitrine send '@info S: 1' '@task a' @done; restart TERM; vitrine send '@task b' @done @task @done"
    ),
    ("", "vitrine send '@info S: 2'; restart KILL; vitrine run --record r -- true"),
  ])
  func aRestartChangesNoLine(flags: String, script: String) throws {
    func record(restart: String) throws -> [String] {
      try box.sh(
        """
        listen() { vitrine --listen --output none \(flags) & id=$!; await vitrine send --strict --wait; }
        restart() { \(restart); }
        rm -f r; listen; \(script); vitrine send @quit; wait
        """)
      return try lines().map { "\($0.summary) \($0.info ?? [:]) \($0.notPassed ?? [])" }
    }
    #expect(try record(restart: "kill -$1 $id; ends $id; listen") == record(restart: ":"))
  }

  @Test func aListenerWritesWhatWaitsWhenItEnds() throws {
    try box.sh(
      "vitrine --listen --daemon --output none --record d/r; vitrine send 5 @done; mkdir d; vitrine send @quit"
    )
    #expect(try lines("cat d/r").map(\.summary) == ["- running 1", "- done 1"])
  }

  @Test(arguments: [
    "vitrine send @quit", "vitrine run --record d/r -- false", "vitrine run --record other -- true",
  ])
  func aListenerStoresTheLinesOfARunThatHasGoneBeforeItsDiskCame(next: String) throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none; vitrine run --record d/r -- true
      vitrine run --record d/r -- vitrine send '@task a' @done; mkdir d; \(next) || :
      """)
    let jobs = ["- running 1", "- done 1", "- running 1", "a running 1", "a done 1", "- done 1"]
    let later = next.hasSuffix("false") ? ["- running 1", "- failed 1"] : []
    #expect(try lines("cat d/r").map(\.summary) == jobs + later)
  }

  @Test(arguments: ["", "--record d/r"], [":", "kill -9 $id; ends $id; listen"])
  func waitingLinesAreStoredWithNoFurtherNews(flags: String, restart: String) throws {
    try box.sh(
      """
      listen() { vitrine --listen --output none \(flags) & id=$!; await vitrine send --strict --wait; }
      listen; vitrine run --record d/r -- true; vitrine send @done; \(restart); mkdir d; await grep -q done d/r
      vitrine send @quit; wait
      """)
    #expect(try lines("cat d/r").map(\.summary) == ["- running 1", "- done 1"])
  }

  @Test func aFailedRowKeepsItsValueAndItsCause() throws {
    _ = try box.run(run + #" -- vitrine send --escapes '@task a' '@fail 4.1 V\nToo low'"#)
    #expect(try lines().last { $0.task == "a" }?.message == "4.1 V\nToo low")
    #expect(try resumed().tasks?.first?.cause == "4.1 V")
  }

  @Test(arguments: [
    "echo '#!/bin/sh' >r", "truncate -s 8M r", "truncate -s 64K r",
    "head -c 1024 /dev/zero >r; echo data >>r",
  ])
  func aFileThatIsNoRecordIsLeftAlone(making: String) throws {
    let result = try box.run("\(making); cp r kept; \(run) -- true; cmp r kept")
    #expect(result.status == 0 && result.errors.contains("is not a record"))
  }

  @Test(arguments: [10, 64, 4096, 32768]) func aRecordThatAPowerCutLeftAsZerosGoesOn(size: Int)
    throws
  {
    try box.sh("truncate -s \(size) r; \(run) -- true; \(run) -- true")
    #expect(try lines("sed 1d r").count { $0.summary == "- done 1" } == 2)
  }

  @Test func noAnswerIsInTheRecord() throws {
    try box.sh(
      """
      vitrine --listen --daemon --output none --record r --timing t; vitrine send '@task a' 5
      vitrine ask --secret Key >key & asked Key; vitrine answer hunter2; wait
      sleep 0.1; vitrine send '# Your key is hunter2' '# Over' '@task a' @done @task @done
      grep -q hunter2 key; grep -q done r; grep -q message t; ! grep hunter r t
      """)
  }

  @Test(arguments: ["cat", "sed 's/$/\\r/'", "sed G", "sed 's/,\"/, \"/g'"])
  func aReleasedRecordIsResumed(filter: String) throws {
    try box.sh("\(filter) <\(released)/record.jsonl >r")
    let status = try resumed()
    #expect(status.rows == ["fetch done", "radio skipped", "write failed", "test waiting"])
    #expect(status.tasks?[2].cause == "Interrupted" && status.tasks?[0].seconds == 1.5)
    #expect(status.title == "Update" && status.info == ["Serial": "A-17"])
  }

  @Test(arguments: [("2.4", 4), ("2.5", 0)])
  func aReleasedRecordKeepsItsEdition(version: String, rowCount: Int) throws {
    try box.sh("cp \(released)/record.jsonl r")
    #expect(try resumed("--resume --title \(version)").rows.count == rowCount)
  }

  @Test(arguments: ["", "@done", "@reset"])
  func onlyAJobThatIsNotOverIsResumedAndOnlyIfAsked(ending: String) throws {
    try box.sh(
      "printf '%s\\n' '@plan b' '@task a' @done @task \(ending) | vitrine --output none --record r; cp r kept"
    )
    #expect(try resumed().rows == (ending.isEmpty ? ["b waiting", "a done"] : []))
    try box.sh("cp kept r")
    #expect(try resumed("").rows == [])
  }

  @Test func aLineThatIsCutOffIsPassedOverAndStays() throws {
    try box.sh("head -c -20 \(released)/record.jsonl >r; cp r cut")
    #expect(try resumed().rows == ["fetch done", "radio skipped", "write waiting", "test waiting"])
    try box.sh("cmp -n $(stat -c %s cut) cut r")
    #expect(try !lines("tail -n +$(($(wc -l <cut) + 2)) r").isEmpty)
  }

  @Test func resumingReadsOnlyTheEndOfAHundredThousandJobs() throws {
    try box.sh(
      "\(run) -- true; yes \"$(cat r)\" | head -n 200000 >many; cat many \(released)/record.jsonl >r"
    )
    let read = try box.run("\(run) --resume -- sh -c 'grep rchar /proc/$PPID/io; vitrine status'")
    #expect(try Status(String(read.lines[1])).rows.count == 4)
    #expect(try #require(Int(read.lines[0].dropFirst("rchar: ".count))) < 1_000_000)
  }

  @Test(arguments: ["/dev/full", "missing/r", "."])
  func aRecordThatCannotBeWrittenGetsOneWarning(path: String) throws {
    let result = try box.run(
      "vitrine run --output none --record \(path) --resume -- vitrine send '@task a' @done '@task b' @done"
    )
    #expect(result.status == 0 && result.errors.ranges(of: "cannot write the record").count == 1)
  }

  @Test func linesWaitForAFolderThatComesLater() throws {
    try box.sh(
      "vitrine run --output none --record d/r -- sh -c 'vitrine send \"@task a\" @done; mkdir d'")
    #expect(
      try lines("cat d/r").map(\.summary) == ["- running 1", "a running 1", "a done 1", "- done 1"])
  }

  @Test func theSettingsNameTheFilesOfAJobButNotOfASplash() throws {
    try box.write("a.conf", "[job]\nrecord = r\ntiming = t\n")
    let job = "(echo 10; sleep 0.1; echo 50; echo @done) | vitrine --output none --config a.conf"
    try box.sh("\(job) --splash; test ! -e r; test ! -e t; \(job); test -s r; test -s t")
  }

  @Test func aReleasedTimingGivesTheBarAndAFailureLeavesIt() throws {
    try box.sh("cp \(released)/job.timing t")
    let result = try box.run(
      "vitrine run --output none --timing t -- sh -c 'vitrine send \"@task fetch\" @done; vitrine status; false'"
    )
    // The file has that row's end at 2 of 10 seconds.
    #expect(try abs(Status(result.output).overall - 0.2) < 1e-6)
    try box.sh("cmp t \(released)/job.timing")
  }

  @Test(arguments: [
    ("head -c 60 $T", true), (":", true), ("head -c 99 /dev/zero", true), ("echo my notes", false),
    ("sed 1s/1/2/ $T", false),
  ])
  func onlyATimingFileIsReplaced(make: String, isReplaced: Bool) throws {
    try box.sh("T=\(released)/job.timing; \(make) >t; cp t before")
    let result = try box.run(
      "vitrine run --output none --timing t -- sh -c 'sleep 0.1; vitrine send \"@mark a\"'")
    #expect(result.status == 0 && result.errors.split(separator: "\n").count == 1)
    #expect(try box.run(isReplaced ? "grep 'mark a' t" : "cmp t before").status == 0)
  }

  @Test func aBootIsLearntAtTheHandOverUnlessItWasReset() throws {
    func boot(_ ending: String) -> String {
      """
      vitrine --listen --splash --output none --timing t & await vitrine send --strict '@mark a'
      sleep 0.1; vitrine send '@mark b' \(ending); wait
      """
    }
    try box.sh("\(boot("@reset @quit")); test ! -e t; \(boot("@release")); grep 'mark b' t")
  }

  @Test(arguments: [
    ("A bar that", "grep -c message job.timing", "3"),
    ("A record", "tail -1 out | cut -d, -f2-", #""A-17","done",[]]"#),
    ("Going on", "grep -c done update.jsonl", "4"),
  ])
  func theManualsRecipesRun(section: String, check: String, wanted: String) throws {
    try box.write("recipe", Manual(page: "time-and-records", section: section).recipe)
    try box.sh("sed 's/^vitrine run /&--output none /' recipe | sh -e >out")
    #expect(try box.sh(check) == wanted)
  }
}
