import Rig
import Testing

/// The manual's recipe, against the real apt in a root of its own.
@Suite struct AptTests {
  @Test func anUpgradeSurvivesHooksThatPrint() throws {
    let box = try Sandbox()
    try box.sh("vitrine --listen --daemon --output png:a.png --size 640x320 --set text.estimate=no")
    box.environment["APT_CONFIG"] = box.path + "/apt.conf"
    try box.sh(
      #"""
      mkdir -p repo root/var/lib/dpkg root/var/lib/apt/lists/partial root/var/log/apt \
        root/var/cache/apt/archives/partial root/etc/apt/apt.conf.d root/etc/apt/preferences.d
      touch root/var/lib/dpkg/status
      for version in 1 2; do
        mkdir -p -m 755 p$version/DEBIAN
        printf 'Package: demo\nVersion: %s\nArchitecture: all\nMaintainer: none\nDescription: a\n' \
          $version >p$version/DEBIAN/control
        dpkg-deb --root-owner-group -b p$version demo$version.deb
      done
      dpkg --root=root --force-not-root --log=dpkg.log -i demo1.deb
      mv demo2.deb repo
      { cat p2/DEBIAN/control; echo Filename: demo2.deb; echo Size: $(wc -c <repo/demo2.deb)
        echo SHA256: $(sha256sum <repo/demo2.deb | cut -c1-64); } >repo/Packages
      echo "deb [trusted=yes] file:$PWD/repo ./" >root/etc/apt/sources.list
      cat >apt.conf <<END
      Dir "$PWD/root"; Dir::State::status "$PWD/root/var/lib/dpkg/status";
      DPkg::Options { "--root=$PWD/root"; "--force-not-root"; "--log=$PWD/dpkg.log"; };
      DPkg::Post-Invoke { "echo out && echo err >&2"; };
      END
      apt-get update
      """#)
    try box.sh(Manual(page: "updates", section: "apt").recipe)
    #expect(try box.sh("dpkg-query --root=root -Wf '${Version}' demo") == "2")
    let architecture = try box.sh("dpkg --print-architecture")
    let screen = "@title Updating\n@done Installed demo (\(architecture))"
    try box.expect("a.png", toBecome: box.render(screen, "--size 640x320"))
  }
}
