import Foundation
import Rig
import Testing

/// A build system whose tree under deploy/ installs the init scripts.
enum BuildSystem: CaseIterable {
  case buildroot
  case yocto

  /// Runs the tree's own install step into the folder `root`, from the files in the folder `dist`.
  /// The step gets the tree's defaults, but for the choice to end on the console.
  fileprivate func installation(endsOnConsole: Bool) -> String {
    switch self {
    case .buildroot:
      #"""
      package=$PROJECT/deploy/buildroot/package/vitrine
      number=$(awk '/^config/ { name = $2 } name ~ /HANDOVER_NUMBER/ && $1 == "default" { print $2 }' $package/Config.in)
      printf 'dist/step:\n\t$(VITRINE_INSTALL_TARGET_CMDS)\n\t$(VITRINE_INSTALL_INIT_SYSV)\n' >step.mk
      make -s -f $package/vitrine.mk -f step.mk dist/step INSTALL=install TARGET_DIR=root 'qstrip=$(1)' \
        BR2_EXTERNAL_VITRINE_PATH=$PROJECT/deploy/buildroot BR2_PACKAGE_VITRINE_ARCH=amd64 \
        BR2_PACKAGE_VITRINE_HANDOVER_NUMBER=$number \#(endsOnConsole ? "BR2_PACKAGE_VITRINE_CONSOLE=y" : "")
      """#
    case .yocto:
      #"""
      cp $PROJECT/deploy/busybox/* dist
      sed -n -e 's/^\(VITRINE_[A-Z_]*\) ?= /\1=/p' -e '/^[a-z_]*() {$/,/^}$/p' \
        $PROJECT/deploy/yocto/meta-vitrine/recipes-core/vitrine/*.bb >step.sh
      S=dist D=root bindir=/usr/bin datadir=/usr/share sysconfdir=/etc VITRINE_BINARY=vitrine-amd64 \
        sh -ec '. ./step.sh; \#(endsOnConsole ? "VITRINE_HANDOVER=quit;" : "") do_install'
      """#
    }
  }

  /// Puts stand-ins for the system's other scripts in their places. Those of `xorg`, `weston`,
  /// `mountall.sh` and `udev` have the numbers that Buildroot 2026.08 and Yocto 6.0 give them.
  fileprivate var neighbours: String {
    switch self {
    case .buildroot:
      """
      cd root/etc/init.d
      ln -s /gate S10udevd
      ln -s /application S40xorg
      """
    case .yocto:
      """
      cd root/etc
      ln -s /mountall rcS.d/S03mountall.sh
      ln -s /gate rcS.d/S04udev
      ln -s /application rc5.d/S09weston
      for level in 0 6; do
        ln -s /application rc$level.d/K20weston
        ln -s /gate rc$level.d/K22connman
      done
      """
    }
  }

  /// The scripts that the system starts at boot, in their order.
  fileprivate var bootOrder: String {
    self == .buildroot ? "/etc/init.d/S??*" : "/etc/rcS.d/S* /etc/rc5.d/S*"
  }

  /// The scripts that the system stops for a reboot or a power-off, in their order.
  fileprivate func shutdownOrder(runlevel: Int) -> String {
    self == .buildroot ? "$(ls -r /etc/init.d/S??*)" : "/etc/rc\(runlevel).d/K*"
  }
}

private let size = "--size 640x480"

/// With these, a busy screen stands still, so it can be compared with one picture.
private let settings =
  "[bar]\nshimmer = no\n[text]\nestimate = no\n[title]\ntext = Acme\n"

private let standIns = [
  // This holds up the boot or the shutdown until the test has looked at the screen.
  "gate": """
  touch /tmp/at-gate
  await test -e /tmp/go
  rm /tmp/at-gate /tmp/go
  """,
  // A real application fails if the card is taken. This asks the kernel at once, because a
  // hand-over that came too late could still win the race against the process in the background. As
  // the scripts for Weston and X do, `stop` does not wait for the application's end.
  "application": """
  case $1 in
    start)
      awk '$4 == "y" { print $1, "is still the master of the card" }' /sys/kernel/debug/dri/0/clients
      echo 77 | vitrine --output drm --require-display --hold forever --splash --title App &
      echo $! >/tmp/application
      ;;
    stop) kill $(cat /tmp/application) ;;
  esac
  """,
  "mountall": "mount -a",
]

extension Guest {
  /// A guest with the tree installed, whose /run is in /etc/fstab but is not mounted yet.
  fileprivate convenience init(
    _ system: BuildSystem, commandLine: String = "", endsOnConsole: Bool = false
  ) throws {
    let scripts = standIns.map { name, text in
      "cat >root/\(name) <<'END'\n#!/bin/sh\n\(Sandbox.functions)\(text)\nEND\nchmod +x root/\(name)"
    }
    try self.init(
      "-device VGA,xres=640,yres=480", commandLine: commandLine,
      prepare: """
        mkdir dist root/etc/vitrine
        mv root/usr/bin/vitrine dist/vitrine-amd64
        touch dist/NOTICES.txt
        \(system.installation(endsOnConsole: endsOnConsole))
        \(scripts.joined(separator: "\n"))
        (\(system.neighbours))
        printf '\(settings)' | tee vitrine.conf >root/etc/vitrine/vitrine.conf
        echo 'tmpfs /run tmpfs mode=0755 0 0' >root/etc/fstab
        """)
    try sh("modprobe bochs; umount /run; mkdir -p /var/lib")
  }

  /// Runs these scripts in the background, and returns when they have reached the gate.
  fileprivate func runUpToGate(_ scripts: String, _ action: String) throws {
    try sh(
      """
      # With no timing, the bar shows the values as they are sent.
      rm -f finished /var/lib/vitrine/boot.timing
      (for script in \(scripts); do $script \(action) || echo "$script failed"; done; touch finished) >log 2>&1 &
      await test -e at-gate
      """)
  }

  /// Lets the rest of the scripts run. None of them may have failed or complained.
  fileprivate func runPastGate() throws {
    #expect(try sh("touch go; await test -e finished; cat log") == "")
  }

  fileprivate func expectScreen(_ input: String, line: Int = #line) throws {
    try expect(input, size + " --splash --config vitrine.conf", line: line)
  }

  /// Waits until the application is showing, and only its two processes are left.
  fileprivate func expectApplication(line: Int = #line) throws {
    try expectScreen("@title App\n77", line: line)
    try sh("two() { [ $(pidof vitrine | wc -w) = 2 ]; }; await two")
  }
}

@Suite struct InitScriptTests {
  @Test func theManualsLineGivesTheSecondBootABar() throws {
    let guest = try Guest(.buildroot)
    let page = try Manual(page: "yocto-and-buildroot", section: "With init scripts")
    let boot = """
      /etc/init.d/S01vitrine start
      for i in S20short S30long S40last; do \(page.recipe) vitrine status; [ $i = S30long ] && sleep 3 || sleep 1; done
      /etc/init.d/S01vitrine quit; await sh -c '! pidof vitrine >/dev/null'
      """
    let first = try guest.sh("mount -a\n" + boot).split(separator: "\n")
    #expect(try first.map { try Status(String($0)).overall } == [0, 0, 0])
    let times = try guest.sh("grep -e S40last -e 'end$' /var/lib/vitrine/boot.timing")
      .split(separator: "\n").map { Double($0.prefix { $0 != " " })! }
    let last = try Status(String(guest.sh(boot).split(separator: "\n")[2]))
    #expect(last.state == "running" && abs(last.overall - times[0] / times[1]) < 0.01)
  }

  @Test(arguments: BuildSystem.allCases)
  func theSplashTheApplicationAndTheShutdownScreenFollowEachOther(system: BuildSystem) throws {
    let guest = try Guest(system)
    // Buildroot's inittab does this, where Yocto has a script.
    if system == .buildroot { try guest.sh("mount -a") }
    for runlevel in [6, 0] {
      try guest.runUpToGate(system.bootOrder, "start")
      try guest.sh("vitrine send --strict '40% Network'")
      try guest.expectScreen("40% Network")
      try guest.runPastGate()
      try guest.expectApplication()

      try guest.runUpToGate(system.shutdownOrder(runlevel: runlevel), "stop")
      try guest.expectScreen("@busy Shutting down")
      // Under Buildroot, `stop` comes a second time, and must leave this as it is.
      try guest.sh("vitrine send --strict '60% Saving'")
      try guest.runPastGate()
      try guest.sh("vitrine send --strict --wait '@info Disk: Saved'")
      try guest.expectScreen("60% Saving\n@info Disk: Saved")
      try guest.sh("vitrine send @quit; await sh -c '! pidof vitrine'")
    }
  }

  @Test(arguments: BuildSystem.allCases)
  func aSplashFromTheInitramfsLastsUntilTheConsoleIsDue(system: BuildSystem) throws {
    let guest = try Guest(system, endsOnConsole: true)
    let console = try guest.markConsole()
    try guest.sh(
      """
      printf '#!/bin/sh\\n' >/application
      mount -a
      vitrine --listen --splash --daemon
      vitrine send --strict '10% Initramfs'
      """)
    try guest.runUpToGate(system.bootOrder, "start")
    try guest.sh("vitrine send --strict --wait '@title Root'")
    try guest.expectScreen("@title Root\n10% Initramfs")
    try guest.runPastGate()
    try guest.expectConsole(console)

    try guest.runUpToGate(system.shutdownOrder(runlevel: 0), "stop")
    try guest.expectScreen("@busy Shutting down")
    try guest.runPastGate()
  }

  @Test func nosplashShowsNothingButTheApplication() throws {
    let guest = try Guest(.buildroot, commandLine: "nosplash")
    let console = try guest.markConsole()
    // An initramfs of the user's own may not know the word.
    try guest.sh("mount -a; vitrine --listen --daemon; vitrine send --strict --wait 10")
    try guest.runUpToGate(BuildSystem.buildroot.bootOrder, "start")
    try guest.sh("await sh -c '! pidof vitrine'")
    try guest.expectConsole(console)
    try guest.runPastGate()
    try guest.expectApplication()

    try guest.runUpToGate(BuildSystem.buildroot.shutdownOrder(runlevel: 0), "stop")
    try guest.runPastGate()
    try guest.sh("await sh -c '! pidof vitrine'")
    try guest.expectConsole(console)
  }

  @Test func aSingleUserBootGetsNoSplash() throws {
    let guest = try Guest(.yocto, commandLine: "single")
    try guest.runUpToGate("/etc/rcS.d/S*", "start")
    try guest.runPastGate()
    #expect(try guest.sh("pidof vitrine || echo none") == "none")
  }

  @Test func theFirstScriptWorksAloneAndBeforeAnythingIsMounted() throws {
    let guest = try Guest(.buildroot)
    let console = try guest.markConsole()
    let script = "/etc/init.d/S01vitrine"
    // The later `mount -a` must not hide the splash's socket.
    try guest.sh(
      """
      rm /etc/init.d/*handover
      umount /proc
      \(script) start
      mount -a
      vitrine send --strict 40
      """)
    try guest.expectScreen("40")
    try guest.sh("\(script) quit")
    try guest.expectConsole(console)

    // A boot that is cut short still has its splash, whose failure must not stay.
    try guest.sh("\(script) start; vitrine send --strict @fail; \(script) stop")
    try guest.expectScreen("@busy Shutting down")

    try guest.sh("\(script) release; /application start >/dev/null")
    try guest.expectApplication()
    try guest.sh("/application stop; \(script) stop")
    try guest.expectScreen("@busy Shutting down")
    #expect(try guest.sh("\(script) restart 2>/dev/null || echo $?") == "2")
  }

  @Test func aMistakeInTheHandOverSettingStillFreesTheDisplay() throws {
    let guest = try Guest(.yocto)
    try guest.sh("echo HANDOVER=relase >/etc/default/vitrine; touch go")
    let log = try guest.sh("for script in \(BuildSystem.yocto.bootOrder); do $script start; done")
    #expect(log.contains("must be release or quit, not 'relase'"))
    try guest.expectApplication()
  }
}
