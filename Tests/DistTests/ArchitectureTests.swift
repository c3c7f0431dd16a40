import Foundation
import Rig
import Testing

let dist = Project.root + "/.build/dist"
let packagedArchitectures = built("amd64", "arm64", "armhf")
let architectures = built("amd64", "arm64", "armhf", "armv6")

/// `make test` has time to build only some architectures, and it names them in `ARCHES`. Without
/// that variable, the tests expect them all.
func isBuilt(_ architecture: String) -> Bool {
  guard let names = ProcessInfo.processInfo.environment["ARCHES"] else { return true }
  return names.split(separator: " ").contains { $0 == architecture }
}

func built(_ architectures: String...) -> [String] {
  architectures.filter(isBuilt)
}

func emulator(for architecture: String) -> String {
  switch architecture {
  case "arm64": "qemu-aarch64"
  case "armhf": "qemu-arm"
  // This is the processor of the Raspberry Pi Zero and 1. QEMU refuses any later instruction on it.
  case "armv6": "qemu-arm -cpu arm1176"
  default: "qemu-x86_64"
  }
}

/// The command that runs the static binary.
func vitrine(_ architecture: String) -> String {
  "\(architecture == "amd64" ? "" : emulator(for: architecture)) \(dist)/vitrine-\(architecture)"
}

@Test(arguments: architectures)
func everyCaptureParsesAsInTheNativeBuild(architecture: String) throws {
  let count = try Sandbox().sh(
    """
    for capture in $(find $PROJECT/Tests/Captures -type f -name '*.txt'); do
      vitrine parse <$capture >wanted || echo $? >>wanted
      \(vitrine(architecture)) parse <$capture >found || echo $? >>found
      diff wanted found >&2
      echo $capture
    done | wc -l
    cmp wanted found
    """, within: 400)
  let captures = try FileManager.default.subpathsOfDirectory(
    atPath: Project.root + "/Tests/Captures")
  #expect(Int(count) == captures.count { $0.hasSuffix(".txt") })
}

@Test(arguments: architectures)
func picturesMatchTheNativeBuild(architecture: String) throws {
  let sandbox = try Sandbox()
  let styles = try sandbox.styles()
  try sandbox.sh("convert -size 90x60 gradient:red-blue logo.png")
  let profiles = "/usr/share/color/icc/ghostscript"
  try sandbox.sh(
    "convert logo.png -profile \(profiles)/srgb.icc -profile \(profiles)/default_cmyk.icc inks.jpg")
  let noto = "/usr/share/fonts/truetype/noto"
  let cases =
    styles.map { ("@title Übergröße\n42% Writing\n", "--style \($0)") } + [
      ("@done Ready\n", "--theme aqua"), ("70\n@fail No space\n", "--theme light --rotate 90"),
      ("@busy Waiting\n", "--time 0.7"), ("80\n", "--time 0.3 --set logo.image=logo.png"),
      ("@title تثبيت التحديث 2\n40\n", "--set text.font=\(noto)/NotoSansArabic-Regular.ttf"),
      ("@title क्षिताब\n40\n", "--set text.font=\(noto)/NotoSansDevanagari-Regular.ttf"),
      ("40\n", "--set logo.image=inks.jpg"),
    ]
  for (input, flags) in cases {
    let wanted = try sandbox.render(input, "--size 480x320 \(flags)")
    try sandbox.sh(
      "\(vitrine(architecture)) render -o found.png --size 480x320 \(flags) <.input || [ $? = 1 ]")
    let differences = try sandbox.picture("found.png").differences(from: wanted, tolerance: 1)
    #expect(differences == 0, "\(flags)")
    try sandbox.sh("rm found.png")
  }
}

@Test(arguments: architectures)
func aSeparateAccentLooksLikeOneThatIsPartOfItsLetter(architecture: String) throws {
  let sandbox = try Sandbox()
  try sandbox.write("joined", "@title Caf\u{E9} \u{DC}ber\n# \u{439}\n40\n")
  try sandbox.write("separate", "@title Cafe\u{301} U\u{308}ber\n# \u{438}\u{306}\n40\n")
  let warnings = try sandbox.sh(
    """
    for name in joined separate; do
      \(vitrine(architecture)) render -o $name.png --size 480x320 <$name 2>&1
    done
    cmp joined.png separate.png
    """)
  #expect(warnings.isEmpty)
}

@Test(
  arguments: built("armhf", "armv6"),
  ["6442450944", "6442450944 bytes (6.4 GB, 6.0 GiB) copied, 60 s, 107 MB/s"])
func a32BitBuildCountsPast4GiB(architecture: String, line: String) throws {
  let output = try Sandbox().sh(
    "echo '\(line)' | \(vitrine(architecture)) parse --total 8589934592")
  let update = try JSONSerialization.jsonObject(with: Data(output.utf8)) as? [String: Any]
  #expect(update?["value"] as? Double == 0.75)
}

@Test(arguments: architectures)
func theStaticFileIsSmall(architecture: String) throws {
  let limits = ["amd64": 5_850_000, "arm64": 4_950_000, "armhf": 4_250_000, "armv6": 5_850_000]
  let limit = try #require(limits[architecture])
  #expect(
    try Data(contentsOf: URL(fileURLWithPath: "\(dist)/vitrine-\(architecture)")).count <= limit)
}

@Test(arguments: architectures)
func theStaticFileNeedsNothing(architecture: String) throws {
  let sandbox = try Sandbox()
  let headers = try sandbox.sh("readelf -l \(dist)/vitrine-\(architecture)")
  #expect(!headers.contains("INTERP") && !headers.contains("DYNAMIC"))
}

@Test func theReleaseIsTheFileThatIsShipped() throws {
  try Sandbox().sh("cmp $PROJECT/.build/vitrine \(dist)/vitrine-amd64")
}

@Test func anotherToolchainIsRefused() throws {
  let path = try #require(ProcessInfo.processInfo.environment["PATH"])
  let result = try Sandbox().run(
    "echo 6.0.3 >.swift-version; PATH='\(path)' python3 -B $PROJECT/scripts/release amd64 vitrine")
  #expect(result.status == 1 && result.errors.contains("needs Swift 6.0.3"))
}

/// Debian has no kernel for the ARM1176, but its arm64 kernel runs 32-bit programs too.
@Test(arguments: ["arm64", "armv6"])
func anARMFileShowsABarWithNothingButBusybox(architecture: String) throws {
  let sandbox = try Sandbox()
  let kit = Project.root + "/.build/guest-arm64"
  try sandbox.write(
    "init",
    """
    #!/bin/busybox sh
    /bin/busybox --install -s /bin
    mount -t proc proc /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
    /S01vitrine start
    modprobe -a virtio_pci virtio-gpu
    /usr/bin/vitrine send '42% Writing'
    exec sleep 1000
    """)
  try sandbox.sh(
    """
    cp -a \(kit)/root root
    mkdir root/proc root/sys root/dev root/run
    install init $PROJECT/deploy/busybox/S01vitrine root
    install -D \(dist)/vitrine-\(architecture) root/usr/bin/vitrine
    (cd root && find . | cpio --quiet -o -H newc -R 0:0) >initrd
    """)
  try sandbox.start(
    """
    exec qemu-system-aarch64 -M virt -cpu cortex-a53 -m 512 -nodefaults -nic none -display none \
      -no-reboot -qmp unix:qmp,server=on,wait=off -serial file:console -device virtio-gpu-pci \
      -kernel \(kit)/vmlinuz -initrd initrd \
      -append 'console=ttyAMA0 quiet panic=-1 cryptomgr.notests vitrine.bar.shimmer=no'
    """)
  try Monitor(in: sandbox).expect(
    sandbox.render("42% Writing\n", "--splash"), tolerance: 1, within: 300)
}
