import Foundation
import Rig
import Testing

/// Done and status 0 mean that the data is on the disk, and nobody else's disk matters.
@Suite struct StoredTests {
  private let noAccounting =
    "unshare -m sh -c 'mount --bind /tmp/nothing /proc/$$/io; exec \"$@\"' sh"

  @Test func whatWasWrittenSurvivesAPowerCut() throws {
    let guest = try Guest.withDisks(
      [.fast, .fast, .fast],
      prepare: """
        echo 'start=2048, size=40960' | sfdisk -q vda; mkfs.vfat vdb; \(Guest.ext4("vdc"))
        """)
    // While another program has a device open, closing it does not wait for its data.
    try guest.sh(
      """
      mount -o umask=0 /dev/vdb /b; mount -o commit=600 /dev/vdc /c; chmod 666 /dev/vda*; : >nothing
      sleep 999 </dev/vda & sleep 999 </dev/vda1 &
      echo 'E=$(echo $D); cp /image "$E/$1.new" && mv "$E/$1.new" "$E/$1"' >hidden; echo 'mv /c/$1 /c/renamed' >rename
      echo 'n=vda; dd if=/image of=/dev/$n bs=1M seek=50' >hidden-device
      """)
    func onExt4(_ name: String) -> String {
      "cp vdc cut; e2fsck -fy cut >&2 || :; debugfs -R 'cat \(name)' cut"
    }
    let cases = [
      ("-- dd if=/image of=/dev/vda bs=1M seek=30", "tail -c +$((30 * 1048576 + 1)) vda"),
      ("-- cp /image /dev/vda1", "tail -c +1048577 vda"),
      ("-- sh hidden-device", "tail -c +$((50 * 1048576 + 1)) vda"),
      ("-- cp /image /b", "mtype -i vdb ::image"),
      ("-- env D=$(echo /b) sh -c 'sh hidden script'", "mtype -i vdb ::script"),
      ("-- cat /image >/b/stdout", "mtype -i vdb ::stdout"),
      ("--stderr-only -- cat /image >/c/stdout", onExt4("stdout")),
      ("-- cp /image /c/one", onExt4("one")), ("-- mv /c/one /c/two", onExt4("two")),
      ("-- sh rename two", onExt4("renamed")),
    ]
    for user in ["root", "app"] {
      for (arguments, read) in cases {
        #expect(try guest.run(arguments, as: user).status == 0, "\(user): \(arguments)")
        try guest.host.sh("(\(read)) | cmp -n 8M - root/image # \(user): \(arguments)")
      }
      try guest.sh(
        """
        rm -rf /b/* /c/stdout /c/renamed command errors
        dd if=/dev/zero of=/dev/vda bs=1M seek=1 count=60 conv=fsync; dd if=/dev/zero of=/dev/vda1 bs=1M count=8 conv=fsync; sync
        """)
    }

    try guest.sh("D=/c \(noAccounting) vitrine run --output none -- sh hidden blind")
    try guest.host.sh("(\(onExt4("blind"))) | cmp - root/image")
    // Another program's data does not hide a rename, a small overwrite or a short output.
    try guest.sh(
      """
      echo old | tee /c/slot /c/env; echo new >/c/next; mkdir -m 700 /c/private; sync; cp /image /b/other
      echo 'mv /c/next /c/slot' >switch; echo 'echo new | dd of=/c/env conv=notrunc; cp /image /dev/vda1' >both
      """)
    for (line, file) in [
      ("vitrine run -- sh switch", "slot"), ("vitrine run -- sh both", "env"),
      ("su app -c 'vitrine run -- echo new' >/c/private/out", "private/out"),
    ] {
      try guest.sh(line)
      #expect(try guest.host.sh(onExt4(file)) == "new", "\(line)")
    }
    // Nor does it when the names are put together, with fanotify or without.
    for (user, name) in [("root", "x"), ("app", "y")] {
      try guest.sh(
        """
        echo old | tee /c/\(name)1 /c/\(name)2; echo new >/c/\(name)0; chown app /c/\(name)?; sync; cp /image /b/other
        su \(user) -c "vitrine run --output none -- sh -c 'n=c; mv /\\$n/\(name)0 /\\$n/\(name)1'"
        """)
      #expect(try guest.host.sh(onExt4(name + "1")) == "new", "\(user)")
      let script = "n=c; echo new 1<>/$n/\(name)2; cp /image /dev/vda1"
      #expect(try guest.run("-- sh -c '\(script)'", as: user).status == 0)
      #expect(try guest.host.sh(onExt4(name + "2")) == "new", "\(user)")
      try guest.sh("rm command errors")
    }
    #expect(try guest.run("--no-flush -- cp /image /b/cached").status == 0)
    #expect(try guest.host.run("mtype -i vdb ::cached | cmp - root/image").status != 0)

    // A read-back gets what is on the device, and not what the kernel has kept.
    #expect(try guest.run("-- cp /image /dev/vda1").status == 0)
    try guest.host.sh("dd if=/dev/zero of=vda bs=1M seek=2 count=1 conv=notrunc")
    #expect(try guest.run("-- cmp -n 8388608 /image /dev/vda1 >&2").line.contains("differ"))
  }

  @Test func aRecordIsOnItsDiskBeforeTheNextStepStarts() throws {
    let guest = try Guest.withDisks([.slow(60_000)], prepare: Guest.ext4("vda"))
    try guest.sh(
      """
      mount /dev/vda /a
      vitrine run --output none --record /a/r -- sh -c 'vitrine run --task one -- true; : >next; sleep 600' >/dev/null 2>&1 &
      await test -e next
      """)
    // The host's file holds what a power cut would leave.
    try guest.host.sh("cp vda cut; e2fsck -fp cut >&2 || [ $? = 1 ]; debugfs -R 'dump r r' cut")
    let status = try guest.host.sh(
      "vitrine run --output none --record r --resume -- vitrine status")
    #expect(try Status(status).rows == ["one done"])
  }

  @Test func aLateErrorFailsTheRunThatWroteAndNoOther() throws {
    let guest = try Guest.withDisks(
      [.failing, .failing, .fast], prepare: "mkfs.vfat vdb; \(Guest.ext4("vdc"))")
    try guest.sh(
      """
      mount /dev/vdc /c; chmod 666 /dev/vda; cat /image /image >/large; mkdir -p /media/usb
      echo 'n=b; mount /dev/vd$n /$n; cp /large /$n; umount /$n' >unmounts; echo 'n=vda; cp /large /dev/$n' >hidden
      echo 'n=mmcblk0p3; cp /image /dev/$n' >mistyped
      """)
    for (arguments, user, name) in [
      ("-- dd if=/large of=/dev/vda bs=1M", "root", "/dev/vda"),
      ("-- sh hidden", "app", "/dev/vda"),
      ("-- cat /large >/dev/vda", "app", "/dev/vda"), ("-- sh unmounts", "root", "/dev/vdb"),
      ("-- dd if=/image of=/dev/mmcblk0p3", "root", "/dev/mmcblk0p3 is not a device"),
      ("-- sh mistyped", "root", "/dev/mmcblk0p3 is not a device"),
      ("-- cat /image >/dev/sdx", "root", "/dev/sdx is not a device"),
      ("-- cp -p /image /media/usb", "root", "no disk is mounted at /media/usb"),
    ] {
      let result = try guest.run(arguments, as: user)
      #expect(result.status == 1 && result.line.contains(name), "\(arguments): \(result)")
      try guest.sh("rm command errors")
    }
    // The kernel logs only ten errors in five seconds, so the later tries leave no line there.
    try guest.sh(
      """
      for try in 1 2 3 4 5 6 7 8; do ! vitrine run --output none -- sh unmounts 2>>tries || exit 1; done
      grep -q 'stopped logging' tries
      """)
    try guest.sh("mount -o umask=0 /dev/vdb /b; rm -f /b/large; sync")
    let onVolume = try guest.run("-- cp /large /b", as: "app")
    #expect(onVolume.status == 1 && onVolume.line.contains("/dev/vdb (/b)"), "\(onVolume)")

    // Another program is told of the error first, and the user may not read the kernel's log.
    for script in [
      "cp /large /b; touch up; cat gate",
      "n=b; exec 3>/$n/large; cat /large >&3; sleep 0.5; touch up; cat gate",
      "n=b; mkdir -p /$n/.d; cat /large >/$n/.d/brief; touch -d 2001-01-01 /$n/.d/brief up; cat gate",
    ] {
      try guest.sh(
        """
        rm -rf /b/large /b/.d up gate; umount /b; mount -o umask=0 /dev/vdb /b; mkfifo gate; echo '\(script)' >writer; echo 1 >/proc/sys/kernel/dmesg_restrict
        su app -c 'vitrine run --output none -- sh writer' & await test -e up
        sync -f /b; : >gate; ! wait $!
        """)
    }

    // A run that has written nothing does not use the error up, and a script may try another disk.
    try guest.sh(
      """
      rm -rf /b/large /b/.d; sync
      ! su app -c "vitrine run --output none -- sh -c 'cp /large /b; sync; vitrine run -- true'" || exit 1
      vitrine run --output none -- sh -c 'vitrine run -- cp /large /dev/vda || vitrine run -- cp /large /c'
      """)

    // Another program writes to the failing disk, and to a plain file in /dev, while the command runs.
    for command in ["true", "cp /large /c/good", "touch /dev/.marker"] {
      try guest.sh(
        """
        rm -f up go; vitrine run --output none -- sh -c 'touch up; until [ -e go ]; do sleep 0.1; done; \(command)' &
        await test -e up; cp /large /dev/vda; echo 101 >/dev/mdev.seq; exec 5>/dev/other; cat /image >&5; touch go; wait $!
        """)
    }
  }

  /// Another program keeps writing to vda, whose errors use up all that the kernel logs.
  @Test func anotherDisksErrorsHideNoneOfTheCommands() throws {
    let guest = try Guest.withDisks(
      [.failing, .failing, .fast, .fast], prepare: "mkfs.vfat vdb; \(Guest.ext4("vdc"))")
    try guest.sh(
      """
      cat /image /image >/large
      echo 'for try in 1 2 3; do dd if=/large of=/dev/vda bs=1M conv=fsync 2>/dev/null; done; :' >floods
      echo 'mount /dev/vd$1 /b; cp /large /b; umount /b' >unmounts; echo 'cp /large /dev/vd$1' >copies
      """)
    for (script, status) in [("unmounts b", 1), ("unmounts c", 0), ("copies d", 0)] {
      for order in [
        "sh floods; : >gate & RUN", "RUN & await test -e up; sh floods; : >gate; wait $!",
      ] {
        let run =
          "vitrine run --output none -- sh -c 'touch up; cat gate; sh \(script)' 2>errors"
        let line = order.replacing("RUN", with: run)
        let found = try guest.sh("rm -f up gate; mkfifo gate; { \(line); } && echo 0 || echo $?")
        #expect(found == "\(status)", "\(line)")
        // If the log has told of both disks, either may be named.
        if status != 0 {
          #expect(try guest.sh("cat errors").contains("cannot store the data on /dev/vd"))
        }
      }
    }
  }

  @Test func aFullDiskKeepsNoLineFromARecordThatHasRoom() throws {
    let guest = try Guest.withDisks([.fast])
    let rows = try guest.sh(
      """
      echo 'vitrine send "@plan a"; vitrine status --task a; vitrine send "@task a" @done; false' >job
      mount -t tmpfs -o size=8k none /a; vitrine run --output none --record /a/r -- true; ! cp /image /a 2>errors
      for image in a.swu b.swu; do vitrine run --output none --record /a/r --resume -- sh job $image 2>errors || :; done
      grep -q 'r.inputs.*afresh' errors; grep -c '"task":"a","state":"done"' /a/r
      """)
    #expect(rows == "waiting\nwaiting\n2")
  }

  /// The script mounts the stick itself, and is killed after its first row each time.
  @Test func aResumedUpdateNoticesAnotherStick() throws {
    let guest = try Guest.withDisks(
      [.fast, .fast],
      prepare: """
        for d in a b; do
          mkfs.vfat vd$d; { echo $d; seq 300000; } >firmware; touch -d 2020-01-01 firmware; mcopy -m -i vd$d firmware ::
        done
        """)
    let written = try guest.sh(
      """
      cat >job <<'END'
      mount /dev/stick /b; vitrine send '@plan write' '@plan test'
      [ "$(vitrine status --task write)" = done ] || vitrine run --task write -- head -1 /b/firmware
      umount /b; kill -9 $$
      END
      for d in a a b b a; do ln -sf vd$d /dev/stick; vitrine run --record r --resume --hold-failed 0 -- sh job 2>>errors || :; done
      grep -c 'change in /b/firmware' errors
      """)
    #expect(written == "a\nb\na\n2")
  }

  @Test func anUpdateGoesOnAfterItsReboot() throws {
    try expectUpdate(lease: "same", over: ["write", "test 0"])
  }

  @Test func aLoopOfRebootsComesToAnEnd() throws {
    try expectUpdate(lease: "$RANDOM$RANDOM", over: Array(repeating: "write", count: 10) + ["1"])
  }

  /// Each boot is a new guest on the same disk. The script sends the SIGTERM that a reboot would bring.
  private func expectUpdate(lease: String, over boots: [String]) throws {
    let host = try Sandbox()
    try host.sh("truncate -s 32M disk; \(Guest.ext4("disk"))")
    for expected in boots {
      let guest = try Guest("-drive file=\(host.path)/disk,format=raw,if=virtio,file.locking=off")
      let done = try guest.sh(
        """
        modprobe -a virtio_pci virtio_blk crc32c_generic ext4; await test -b /dev/vda
        mkdir /data; mount /dev/vda /data
        cat >update.sh <<'END'
        vitrine send "@plan write" "@plan test" "@info Lease: $LEASE"
        if [ "$(vitrine status --task write)" != done ]; then
          vitrine run --task write -- echo write || exit
          touch rebooting; kill $PPID; exec sleep 600
        fi
        vitrine run --task test -- echo -n 'test '
        END
        LEASE=\(lease) vitrine run --record /data/r --resume -- sh update.sh 2>errors && s=0 || s=$?
        [ -e rebooting ] || echo $s; umount /data
        """)
      #expect(done == expected)
    }
  }

  @Test func aLogThatIsMaskedIsNotWatched() throws {
    let guest = try Guest.withDisks([.fast])
    try guest.sh(
      """
      watches() { vitrine run --output none -- sh -c 'ls -l /proc/$PPID/fd' | grep -q kmsg; }
      watches; mount --bind /dev/null /dev/kmsg; ! watches
      """)
  }

  @Test func withoutTheLogARunSaysWhichDiskItCouldNotCheck() throws {
    let guest = try Guest.withDisks([.fast, .fast], prepare: "mkfs.vfat vdb")
    let warnings = try guest.sh(
      """
      mount --bind /dev/null /dev/kmsg; echo 'mount /dev/vdb /b; cp /image /b; $1 /b' >job
      echo 'n=vda; cp /image /dev/$n' >direct
      for script in 'job umount' direct 'job test'; do vitrine run --output none -- sh $script 2>&1; done
      """)
    #expect(
      warnings
        == "vitrine: cannot check /dev/vdb for write errors after an unmount without /dev/kmsg"
    )
  }

  @Test func aPlainToolsRunComesToRestAfterAFloodOfErrors() throws {
    let guest = try Guest.withDisks([.failing])
    try guest.sh(
      """
      cat /image /image >/large; mkfifo gate
      vitrine run --output none -- cat gate & run=$!; await pidof cat
      for try in 1 2 3; do dd if=/large of=/dev/vda bs=1M conv=fsync 2>/dev/null || :; done
      [ $(dmesg | grep -c 'error, dev vda') -ge 10 ]; rests $run; : >gate; wait $run
      """)
  }

  @Test func itHarmsNothingAndWaitsForNobodyElse() throws {
    let guest = try Guest.withDisks(
      [.fast, .slow(20_000), .fast], programs: ["ubiattach", "ubimkvol", "ubiupdatevol"],
      prepare: "echo 'start=2048' | sfdisk -q vda; \(Guest.ext4("vdb")); \(Guest.ext4("vdc"))")
    // Nobody answers for /hung, and /b needs seven minutes for its data.
    try guest.sh(
      """
      mount /dev/vdb /b; mount /dev/vdc /c; cp /image /b; sleep 999 >>/b/log &
      exec 9<>/dev/fuse; mount -i -t fuse -o fd=9,rootmode=40000,user_id=0,group_id=0 none /hung; sleep 999 &
      modprobe -a nandsim ubi; /usr/bin/ubiattach -m 0; /usr/bin/ubimkvol /dev/ubi0 -N v -s 20MiB
      """)
    try guest.sh(
      """
      for i in $(seq 10); do
        vitrine run --output none -- head -c 9999 /image >/dev/vda1; blockdev --rereadpt /dev/vda
        (cd /c; vitrine run --output none -- cp /bin/busybox copy); umount /c; mount /dev/vdc /c
      done
      """)
    // A user who may not read the kernel's log has root unmount a volume of the system's.
    try guest.sh(
      """
      mkdir -p /home; mount --bind /c /home; rm -f up gate; mkfifo gate; echo 1 >/proc/sys/kernel/dmesg_restrict
      su app -c "vitrine run --output none -- sh -c 'n=up; touch \\$n; cat gate'" & await test -e up
      umount /home; : >gate; wait $!
      """)
    for arguments in [
      "-- true", "-- cat /b/image >/dev/null", "-- echo /hung/file /hung >/c/log",
      "-- cp /image /c/copy", "-- dd if=/image of=/dev/vda1 bs=1M", "-- cp /image /tmp/copy",
      "-- sh -c 'dd if=/image of=/dev/vda1; sleep 0.3; blockdev --rereadpt /dev/vda'",
      "-- sh -ec 'for i in 1 2 3; do cp /image /c/$i; sleep 0.2; umount /c; mount /dev/vdc /c; done'",
      "-- sh -ec 'n=c; umount /$n; mount /dev/vd$n /a; cp /image /a; umount /a'",
      "-- sh -c 'n=c; cp /image /$n/copy; mv /$n/copy /$n/moved'",
      "-- /usr/bin/ubiupdatevol /dev/ubi0_0 /image",
    ] {
      let result = try guest.run(arguments)
      #expect(result.status == 0, "\(arguments): \(result)")
      let dirty = try guest.sh("awk '/^Dirty:/ { print $2 }' /proc/meminfo")
      try #require(Int(dirty) ?? 0 >= 8000, "\(arguments) has flushed another program's data")
    }
  }

  @Test func theReadmesRecipeSaysWhichDiskItWaitsFor() throws {
    let readme = try String(contentsOfFile: Project.root + "/README.md", encoding: .utf8)
    let recipe = try #require(
      readme.components(separatedBy: "```").first { $0.contains("mmcblk0") })
    let guest = try Guest.withDisks([.slow(1_000_000)], display: "-device VGA,xres=800,yres=480")
    try guest.sh(
      """
      modprobe bochs; ln -s vda /dev/mmcblk0; cp /image os.img; sleep 999 </dev/vda &
      vitrine --listen --daemon
      (\(recipe.dropFirst("sh\n".count)) echo $? >status) >/dev/null 2>&1 &
      has() { vitrine status | grep -q "$1"; }; await has 'Flushing to the device (vda).*seconds_left'
      """)
    try guest.monitor.keepScreen(as: "flushing")
    #expect(try guest.sh("await test -s status; cat status") == "0")
    try guest.host.sh("cmp -n 8M vda root/image")
    try guest.expect("@done", "--size 800x480")
  }
}
