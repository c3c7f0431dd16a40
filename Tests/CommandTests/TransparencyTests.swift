import Foundation
import Rig
import Testing

/// The same job, bare and under `run`, must fare the same.
@Suite struct TransparencyTests {
  let box: Sandbox
  let run = "vitrine run --output png:a.png --size 64x64"
  let observe = "python3 $PROJECT/Tests/Support/observe.py"

  init() throws {
    box = try Sandbox()
    try box.sh("(seq 40000; head -c 300000 /dev/urandom; seq 4) >data")
  }

  @Test(arguments: ["file", "pipe", "small pipe", "terminal", "socket"], ["", "--pty", "--ctty"])
  func theSameBytesArrive(kind: String, flag: String) throws {
    let job = "sh -c 'cat data; cat data >&2; printf end; exit 7'"
    let bare = try box.run("\(observe) output '\(kind)' \(job)")
    let wrapped = try box.run("\(observe) output '\(kind)' \(run) \(flag) -- \(job)")
    let sum = try box.sh("(cat data; printf end) | sha256sum | cut -c-64")
    #expect(bare.lines == ["7", sum])
    #expect(wrapped.lines == bare.lines && wrapped.errors == bare.errors)
  }

  @Test(arguments: ["full", "closed", "read-only", "abandoned pipe", "abandoned terminal"])
  func aJobSurvivesWhatItWouldAloneButLostOutputIsNoSuccess(kind: String) throws {
    func fate(_ command: String) throws -> (status: String?, hasFinished: Bool) {
      let status = try box.run("rm -f finished; \(observe) output '\(kind)' \(command)").lines.first
      return (status, box.exists("finished"))
    }
    let careless = "sh -c 'for i in $(seq 40000); do echo line $i; done 2>&-; : >finished'"
    #expect(try fate(careless).hasFinished == (kind != "abandoned pipe"))
    #expect(try fate("\(run) -- \(careless)").hasFinished == (kind != "abandoned pipe"))
    for job in ["seq 100000", "echo short"] {
      #expect(try fate("env \(job)").status == fate("\(run) -- \(job)").status)
    }
  }

  @Test func anEndlessJobEndsOnAFullDisk() throws {
    #expect(try box.run("\(run) -- yes >/dev/full").status != 0)
  }

  @Test func aScriptStopsWhenItsDataCannotBeWritten() throws {
    for wrapper in ["", "\(run) --"] {
      try box.run("\(wrapper) sh -ec 'head -c 5000000 /dev/zero; : >switched' >/dev/full")
      #expect(!box.exists("switched"), "\(wrapper)")
    }
  }

  @Test func closingAnInheritedDescriptorIsNoticed() throws {
    let job = "sh -c 'exec 3>&-; until [ -e ended ]; do sleep 0.05; done'"
    try box.sh("\(run) -- \(job) 3>&1 >/dev/null | (cat; : >ended)")
  }

  @Test func underCttyASignalToVitrineAloneSparesTheCommandsChildren() throws {
    try box.write(
      "job", "trap : USR1; sh -c ': >up; until [ -e go ]; do sleep 0.05; done'; echo $?")
    // USR2 is passed on after USR1, so once it has arrived, both have.
    try box.write("outer", "trap ': >go' USR2; trap : USR1; sh job & until wait $!; do :; done")
    let script =
      "\(run) --ctty -- sh outer & await test -e up; kill -USR1 $!; kill -USR2 $!; wait $!"
    #expect(try box.sh(script) == "0")
  }

  @Test func lostErrorOutputIsNoSuccessEither() throws {
    #expect(try box.run("\(run) -- sh -c 'echo warning >&2' 2>/dev/full").status == 1)
  }

  @Test(
    arguments: ["TERM", "INT", "HUP", "QUIT", "USR1", "ALRM", "PIPE", "CONT", "WINCH", "RTMIN"],
    ["process", "group"])
  func eachSignalArrivesOnce(name: String, target: String) throws {
    for moment in ["running", "blocked", "closed", "own group"] {
      for wrapper in ["", run + " --"] {
        let outcome = try box.sh(
          "\(observe) signal \(name) \(target) '\(moment)' \(wrapper) \(observe) count \(name) '\(moment)'"
        )
        #expect(outcome == "0 3", "\(moment) \(wrapper)")
      }
    }
  }

  @Test(arguments: ["TERM", "HUP", "USR2", "ABRT", "XCPU"], ["kill -NAME $!", "kill -NAME -$!"])
  func aSignalAtTheVeryStartEndsTheJob(name: String, kill: String) throws {
    let send = kill.replacing("NAME", with: name)
    let statuses = try box.run(
      """
      ulimit -c 0
      for wrapper in '' \(String(repeating: "'\(run) --' ", count: 10)); do
        setsid $wrapper sleep 600 & until \(send); do :; done; wait $!; echo $?
      done
      """
    ).lines
    #expect(statuses.count == 11 && Set(statuses).count == 1, "\(statuses)")
  }

  @Test func aSignalThatIsIgnoredStaysSo() throws {
    let job = "sh -c ': >up; until [ -e go ]; do sleep 0.05; done; echo alive'"
    #expect(
      try box.sh("nohup \(run) -- \(job) & await test -e up; kill -HUP $!; : >go; wait $!")
        == "alive")
  }

  @Test func closingAStreamIsNoticedAtItsOtherEnd() throws {
    let job = "sh -c 'exec <&- >&-; until [ -e broken -a -e ended ]; do sleep 0.05; done'"
    try box.sh("(yes || :; : >broken) | \(run) -- \(job) | (cat; : >ended)")
  }

  @Test func aStalledReaderOfStdoutDoesNotHoldStderrOrSignalsUp() throws {
    try box.write(
      "job", "trap 'echo told >&2; kill $!; exit' USR1; yes & echo up >&2; wait")
    try box.sh(
      """
      mkfifo out; exec 5<>out
      \(run) -- sh job >out 2>errors 5<&- & await grep -q up errors
      is_full() { ! timeout 0.2 sh -c 'head -c 4096 /dev/zero >out'; }; await is_full
      kill -USR1 $!; await grep -q told errors
      """)
  }

  @Test func aSignalThatCutsTheLastOutputOffIsNoSuccess() throws {
    let result = try box.run(
      """
      mkfifo out; exec 5<>out
      \(run) -- sh -c 'echo $$ >pid; head -c 100000 data' >out 5<&- &
      await test -s pid; await test ! -e /proc/$(cat pid); kill $!; wait $!
      """)
    #expect(result.status == 128 + SIGTERM)
  }

  @Test func aChildLeftBehindGetsSIGPIPEWhenItsReaderGoes() throws {
    try box.sh("\(run) -- sh -c 'yes & echo $! >pid' | head -c 5000000 >/dev/null; ends $(cat pid)")
  }

  @Test func progressAndTheLastErrorsAreFoundInAFlood() throws {
    let flood = "seq -f 'a line of a log, number %.0f' 400000"
    let record = "printf '\\rReceiving objects:  50%% (5/10)\\r'"
    try box.write("quiet", "\(record); printf 'one\\ntwo\\nthree\\n'; exit 3")
    try box.write("loud", "\(flood); \(record); \(flood); printf 'one\\ntwo\\nthree\\n'; exit 3")
    for job in ["quiet", "loud"] {
      try box.run("vitrine run --output png:\(job).png --size 480x320 -- sh -c 'sh \(job) >&2'")
    }
    #expect(try box.picture("loud.png") == box.picture("quiet.png"))
  }

  // MARK: On a terminal

  @Test(arguments: ["", "--pty", "--ctty"]) func aTerminalsKeysWork(flag: String) throws {
    for wrapper in ["", "\(run) \(flag) --"] {
      func play(_ scene: String, _ job: String) throws -> String {
        try box.sh("rm -f ready; (\(observe) terminal \(scene) \(wrapper) sh -c '\(job)'; :)")
      }
      #expect(try play("interrupt", ": >ready; exec sleep 600") == "-2 same modes")
      #expect(
        try play("type", ": >ready; read word </dev/tty; [ $word = secret ]") == "0 same modes")
      // A session of its own cannot be suspended.
      guard flag != "--ctty" else { continue }
      #expect(try play("suspend", ": >ready; read word") == "stopped\n0 same modes")
    }
  }

  @Test(arguments: ["--pty", "--ctty"]) func theTerminalFollowsTheWindow(flag: String) throws {
    try box.write(
      "job",
      """
      trap '[ "$(stty size <&2)" != "50 132" ] || exit 0' WINCH
      [ "$(stty size <&2)" = "30 100" ] || exit 1
      : >ready; while :; do sleep 0.05; done
      """)
    #expect(
      try box.sh("(\(observe) terminal resize \(run) \(flag) -- sh job; :)") == "0 same modes")
  }

  @Test func onlyCttyMakesTheJobItsTerminalsForeground() throws {
    // scp shows its progress only if this holds.
    let job = "python3 -c 'import os; exit(os.tcgetpgrp(1) != os.getpgrp())'"
    #expect(try box.run("\(run) --ctty -- \(job)").status == 0)
    #expect(try box.run("\(run) --pty -- \(job)").status == 1)
  }
}
