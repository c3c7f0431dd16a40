import Foundation
import Rig
import Testing

/// Has each system call of `run` fail in turn.
@Suite struct SystemCallTests {
  /// A call that is made again and again is failed only its first so many times.
  private static let mostOfAKind = 12
  /// The kernel never answers these with an error.
  private static let spared = ["brk", "exit_group", "rt_sigreturn", "getpid"]
  private static let passingErrors = ["EINTR", "EAGAIN"]
  private static let interruptible = ["read", "write", "ppoll", "wait4", "sendmsg", "recvmsg"]

  /// In early boot, a request for random numbers can block for seconds.
  @Test func theProgramNeverAsksForRandomNumbers() throws {
    let box = try Sandbox()
    // Swift seeds its hashing with this function.
    let symbols = try box.sh("nm -j $PROJECT/.build/cross/amd64/symbols").split(separator: "\n")
    #expect(symbols.contains("ppoll") && !symbols.contains("arc4random_buf"))
    let calls = try box.sh(
      "strace -f -qq -o trace vitrine run --output png:a.png --title שלום -- true 2>errors; cat trace"
    ).split(separator: "\n")
    #expect(calls.contains { $0.contains("ppoll") })
    #expect(calls.allSatisfy { !$0.contains("random") || $0.contains("GRND_NONBLOCK") })
  }

  @Test(arguments: ["--output png:a.png --size 64x64", "--output none --pty", "--step 1/2"])
  func runNeverHangsCrashesOrHidesALoss(flags: String) throws {
    let box = try Sandbox()
    try box.sh("seq 30000 >data; vitrine --listen --daemon --output none")
    // The job and the witness are let go as they start, and vitrine's other forks are not.
    try box.write(
      "try",
      """
      mkdir "$1"; cd "$1"; name=$1; shift
      (strace -f -b execve -qq -o trace "$@" vitrine run \(flags) -- cat ../data; echo $? >status) | cat >out
      echo $name $(cat status) $(cmp -s ../data out && echo whole || echo cut); rm out
      """)
    try box.sh("sh try plain; mv plain/trace .")
    let names = try box.sh("sed -En 's/^[0-9]+ +([a-z_0-9]+)\\(.*/\\1/p' trace").split(
      separator: "\n")
    let counts = Dictionary(names.map { (String($0), 1) }, uniquingKeysWith: +)
    #expect(names.count > 100 && counts["ppoll"] != nil)

    var faults = ""
    // The calls before `main` are the C library's.
    let startUp = names.prefix { $0 != "fcntl" }
    for (name, count) in counts.sorted(by: <) where !Self.spared.contains(name) {
      let passing = Self.interruptible.contains(name) ? Self.passingErrors + ["EIO"] : []
      for error in ["ENOMEM"] + passing {
        for turn in (1...count).dropFirst(startUp.count { $0 == name }).prefix(Self.mostOfAKind) {
          let fault = "\(name):error=\(error):when=\(turn)"
          faults += "\(fault) -e trace=\(name) -e inject=\(fault)\n"
        }
      }
    }
    try box.write("faults", faults)
    // The trials spend most of their time waiting for the bar, so several run at once.
    let outcomes = try box.run("xargs -P 8 -L 1 sh try <faults", within: 900).lines.map {
      $0.split(separator: " ")
    }
    #expect(outcomes.count == faults.count { $0 == "\n" })
    for outcome in outcomes {
      let status = try #require(Int32(outcome[1]))
      #expect(status < 128 || status == 128 + SIGPIPE, "\(outcome)")
      #expect(status != 0 || outcome[2] == "whole", "\(outcome)")
    }
    // Most failures must not even cost the job its success.
    #expect(outcomes.count { $0[1] == "0" } > outcomes.count / 2)
  }
}
