import Foundation
import Rig
import Testing

@Test func anotherPackageUsesTheClientLibraryWithoutOurHeaders() throws {
  let box = try Sandbox()
  box.environment["PATH"]? += ":" + (ProcessInfo.processInfo.environment["PATH"] ?? "")
  // The copy's C modules name headers that no machine has, and pkg-config knows no library.
  try box.sh(
    """
    mkdir vitrine; (cd $PROJECT; cp -r Package.swift Sources Tests Benchmarks scripts $SANDBOX/vitrine)
    for shim in vitrine/Sources/*/shim.h; do echo '#include <no-such-header.h>' >$shim; done
    git -C vitrine init -q; git -C vitrine add .
    git -C vitrine -c user.name=test -c user.email=test@example.com commit -qm copy
    git -C vitrine tag 1.0.0
    cp -r $PROJECT/deploy/examples/swift-client app; cd app
    mkdir Probe; cp $PROJECT/Tests/Support/client-probe.swift Probe/main.swift
    sed -i "s|name: \\"vitrine\\", path: [^)]*|url: \\"file://$SANDBOX/vitrine\\", from: \\"1.0.0\\"|" Package.swift
    echo 'package.targets += [.executableTarget(name: "probe", dependencies: package.targets[0].dependencies, path: "Probe")]' >>Package.swift
    PKG_CONFIG_LIBDIR=/nowhere swift build; cp .build/debug/installer .build/debug/probe ..
    """, within: 900)

  #expect(
    try box.run("./probe").output.contains("cannot reach a vitrine listener at \(box.path)/fifo"))
  let listen = "vitrine --listen --output none & listener=$!; await test -S fifo.socket"
  let shows = #"has() { vitrine status | grep -qF "$1"; }"#
  try box.sh(
    """
    \(shows); ./installer
    \(listen); ./installer
    await has '"state":"done","title":"Installing update","message":"Remove the USB stick"'
    has '"state":"skipped","value":1,"message":"It is up to date"'
    vitrine send @quit; wait

    # A stalled listener neither holds the program up nor loses its outcome.
    \(listen); kill -STOP $listener; printf 'flood\\nfail\\n' | ./probe; kill -CONT $listener
    await has '"state":"failed","title":"@quit"'; has '"value":0.5,"message":"100000"'
    vitrine send @quit; wait

    # The last value arrives without a further call, and a new listener is told everything.
    mkfifo orders; \(listen); ./probe <orders & exec 7>orders; await has Copy
    kill -STOP $listener; echo flood >&7; wait_for_thread() { [ $(ls /proc/$!/task | wc -l) = 2 ]; }
    await wait_for_thread; kill -CONT $listener; await has '"message":"100000"'
    vitrine send @quit; wait $listener; vitrine --listen --daemon --output none; echo again >&7
    await has again; has '"text":"Copy","state":"running","value":0.5'
    """, within: 300)
}
