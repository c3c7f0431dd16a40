import Foundation
import Rig
import Testing

/// `make install` in a copy of the tree, with the release that is already built.
private func install(in sandbox: Sandbox, _ variables: String) throws {
  try sandbox.sh(
    """
    mkdir -p source/.build
    for name in Makefile dist.mk CHANGELOG.md LICENSE Sources config deploy docs licenses scripts; do
      cp -rL $PROJECT/$name source
    done
    cp \(Project.binary) \(Project.binary)-import-theme source/.build
    cp $PROJECT/.build/notices source/.build
    make -s -C source -o release install \(variables)
    """)
}

@Test(arguments: packagedArchitectures)
func aPackageHoldsTheStaticFileAndNamesItsSourcesAndLicences(architecture: String) throws {
  let sandbox = try Sandbox()
  let package = "\(dist)/vitrine_*_\(architecture).deb"
  #expect(try sandbox.sh("dpkg-deb -f \(package) Architecture") == architecture)
  let names = try sandbox.sh("dpkg-deb -f \(package) Built-Using").split(separator: ", ")
    .map { String($0.prefix { $0 != " " }) }
  let sources = [
    "dbus", "freetype", "fribidi", "gcc-12", "giflib", "glibc", "harfbuzz", "jsmn",
    "lcms2",
    "libdrm", "libffi", "libjpeg-turbo", "libpng1.6", "libxkbcommon", "lz4", "pixman",
    "qr-code-generator",
    "wayland", "zlib",
  ]
  #expect(names.sorted() == sources)
  try sandbox.sh(
    """
    dpkg-deb -x \(package) .
    cmp usr/bin/vitrine \(dist)/vitrine-\(architecture)
    for source in \(sources.joined(separator: " ")); do
      grep -q "= Debian's $source (" usr/share/doc/vitrine/copyright
      grep -q "= Debian's $source (" \(dist)/NOTICES.txt
    done
    zcat usr/share/man/man1/vitrine.1.gz | grep -qF 'require\\-display'
    zcat usr/share/man/man5/vitrine.conf.5.gz | grep -qF bar.shimmer
    grep -q 'MIT License' usr/share/doc/vitrine/copyright
    grep -qi 'Open Font License' usr/share/doc/vitrine/copyright
    [ ! -e etc ] && [ ! -e usr/bin/psplash ] && [ -z "$(find usr -name '*.wants')" ]
    """)
}

/// apt works out an installation on an empty system, from the lists that scripts/apt-kit fetched.
@Test(arguments: ["bookworm", "trixie"], packagedArchitectures)
func aptCanInstallThePackage(release: String, architecture: String) throws {
  let plan = try Sandbox().sh(
    """
    package=$(echo \(dist)/vitrine_*_\(architecture).deb)
    # apt would pass over these in silence if they were missing, so they are asked for by name.
    optional=$(dpkg-deb -W --showformat '${Recommends} ${Suggests}' $package | tr -d ,)
    APT_CONFIG=$PROJECT/.build/apt/\(release)-\(architecture)/apt.conf \
      apt-get --simulate --no-install-recommends install $package $optional libc6
    """)
  #expect(plan.contains("Inst vitrine "))
  // The C library's line shows that the lists are those of the wanted release and architecture.
  let version = release == "bookworm" ? "12" : "13"
  #expect(plan.contains(try Regex("Inst libc6 .*Debian:\(version).*\\[\(architecture)\\]")))
}

@Test(
  arguments: ["bookworm", "trixie"], ["desktop-base", "task-xfce-desktop", "plymouth-theme-mobian"])
func aptKeepsThePlymouthPackageBeside(release: String, package: String) throws {
  let plan = try Sandbox().sh(
    """
    (dpkg-deb -f \(dist)/vitrine-plymouth_*_amd64.deb; echo 'Status: install ok installed') >status
    APT_CONFIG=$PROJECT/.build/apt/\(release)-amd64/apt.conf \
      apt-get --simulate -o Dir::State::status=$PWD/status -o APT::Install-Recommends=1 install \(package)
    """)
  #expect(plan.contains("Inst \(package) ") && !plan.contains("Remv vitrine-plymouth"))
}

@Test func lintianFindsNoError() throws {
  try Sandbox().sh("lintian --allow-root --fail-on error \(dist)/*.deb", within: 400)
}

@Test func installHonoursPrefixAndDestdir() throws {
  let sandbox = try Sandbox()
  try install(in: sandbox, "DESTDIR=$SANDBOX/stage PREFIX=/opt/v PSPLASH=yes")
  #expect(try sandbox.sh("find stage ! -type d ! -path 'stage/opt/v/*'") == "")
  #expect(try sandbox.sh("stage/opt/v/bin/vitrine --version").hasPrefix("vitrine "))
  #expect(try sandbox.run("stage/opt/v/bin/vitrine import-theme .").errors.contains("no .plymouth"))
  #expect(try sandbox.sh("readlink stage/opt/v/bin/psplash-write") == "vitrine")
  #expect(try sandbox.run("grep -rl /usr/bin/vitrine stage/opt/v/lib").output == "")
}

@Test func systemdAcceptsTheUnits() throws {
  let sandbox = try Sandbox()
  try install(in: sandbox, "PREFIX=$SANDBOX/usr")
  let result = try sandbox.run(
    "MANPATH=$SANDBOX/usr/share/man systemd-analyze verify usr/lib/systemd/system/*.service")
  #expect(result.status == 0)
  #expect(!result.errors.contains("vitrine"))
}

@Test(arguments: [
  ("ren", "render"), ("send --str", "--strict"), ("--style don", "donut"),
  ("run --theme aq", "aqua"),
])
func bashCompletes(typed: String, wanted: String) throws {
  let sandbox = try Sandbox()
  try sandbox.write(
    "try.bash",
    """
    . usr/share/bash-completion/completions/vitrine
    COMP_WORDS=(vitrine "$@") COMP_CWORD=$#
    _vitrine
    echo "${COMPREPLY[@]}"
    """)
  let found = try sandbox.sh("dpkg-deb -x \(dist)/vitrine_*_amd64.deb .; bash try.bash \(typed)")
  #expect(found == wanted)
}

@Test func assetsListsWhatAThemeUses() throws {
  let sandbox = try Sandbox()
  try sandbox.sh("mkdir brand; touch brand/logo.png brand/a.otf")
  try sandbox.write("main.conf", "[theme]\nname = brand/theme.conf\n")
  try sandbox.write(
    "brand/theme.conf",
    "[logo]\nimage = logo.png\n[background]\nimage = gone.png\n[text]\nfont = a.otf\ntitle-font = a.otf\n"
  )
  let result = try sandbox.run("vitrine assets --config main.conf")
  let names = ["main.conf", "brand/theme.conf", "brand/logo.png", "brand/a.otf"]
  #expect(result.lines == names.map { "\(sandbox.path)/\($0)" })
  #expect(result.errors.contains("gone.png"))
}
