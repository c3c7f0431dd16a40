// swift-tools-version: 6.2
import Foundation
import PackageDescription

/// The toolchain's Embedded Swift libraries. Without them the release is ordinary Swift.
let embeddedLibraries: String? = {
  // A manifest is not told where its toolchain is, but it runs with a library of it loaded.
  // `String(contentsOfFile:)` would stop after the first page of a file in /proc.
  let bytes = FileHandle(forReadingAtPath: "/proc/self/maps")?.readDataToEndOfFile() ?? Data()
  let maps = String(decoding: bytes, as: UTF8.self)
  guard let line = maps.split(separator: "\n").first(where: { $0.hasSuffix("Description.so") }),
    let start = line.firstIndex(of: "/"), let end = line.range(of: "/pm/", options: .backwards)
  else { return nil }
  let folder = "\(line[start..<end.lowerBound])/embedded/x86_64-unknown-linux-gnu"
  #if arch(x86_64)
    return FileManager.default.fileExists(atPath: folder) ? folder : nil
  #else
    // On arm64 its runtime needs the repair in scripts/string-retain.c, which `make dist` has.
    return nil
  #endif
}()

// Defined here and not in a header, where it would break importing Foundation in tests.
let gnuSource: [CSetting] = [.define("_GNU_SOURCE")]

func library(_ name: String, _ dependencies: [Target.Dependency] = []) -> Target {
  let release = BuildSettingCondition.when(configuration: .release)
  // Embedded Swift insists on this, so the debug build had better say so first.
  var settings: [SwiftSetting] = [.enableUpcomingFeature("MemberImportVisibility")]
  // Small, with unused functions dropped. The debug build still checks exclusive access.
  // scripts/cross-build.py reads these too.
  let small = ["-Osize", "-Xfrontend", "-function-sections", "-enforce-exclusivity=unchecked"]
  settings.append(.unsafeFlags(small + ["-Xcc", "-fomit-frame-pointer"], release))
  if embeddedLibraries != nil {
    settings.append(.enableExperimentalFeature("Embedded", release))
    // The top module's object holds the code of all, so the others need not generate any.
    if name != "Commands" {
      settings.append(.unsafeFlags(["-Xfrontend", "-emit-empty-object-file"], release))
    }
  }
  return .target(
    name: name, dependencies: dependencies, exclude: ["README.md"], cSettings: gnuSource,
    swiftSettings: settings)
}

func tests(_ name: String, _ dependencies: [Target.Dependency] = []) -> Target {
  .testTarget(name: name, dependencies: dependencies + ["Rig"], cSettings: gnuSource)
}

let releaseLinking: [String] =
  embeddedLibraries.map {
    ["-enable-experimental-feature", "Embedded", "-L", $0, "-lswiftUnicodeDataTables"]
  } ?? ["-static-stdlib"]

let package = Package(
  name: "vitrine",
  products: [
    // scripts/cross-build.py builds the first product.
    .executable(name: "vitrine", targets: ["vitrine"]),
    .library(name: "VitrineClient", targets: ["VitrineClient"]),
  ],
  targets: [
    .systemLibrary(name: "CSystem"),
    .systemLibrary(name: "CDRM", pkgConfig: "libdrm"),
    .systemLibrary(name: "CPixman", pkgConfig: "pixman-1"),
    .systemLibrary(name: "CFreeType", pkgConfig: "freetype2"),
    .systemLibrary(name: "CPNG", pkgConfig: "libpng"),
    .systemLibrary(name: "CJPEG", pkgConfig: "libjpeg"),
    .systemLibrary(name: "CGIF", pkgConfig: "libgif"),
    .systemLibrary(name: "CQRCode", pkgConfig: "qrcodegen"),
    .systemLibrary(name: "CJSMN"),
    .target(name: "CAssets", exclude: ["README.md"]),

    library("System", ["CSystem"]),
    library("Model", ["System"]),
    library("Formats", ["Model", "CJSMN"]),
    library("Wire", ["Model"]),
    library("Client", ["Wire"]),
    library("Settings", ["System", "CAssets"]),
    library("Input", ["Formats", "Client"]),
    library("Storage", ["Model"]),
    library("Running", ["Formats", "Storage"]),
    library(
      "Graphics", ["System", "CPixman", "CFreeType", "CPNG", "CJPEG", "CGIF", "CQRCode", "CAssets"]),
    library("Scene", ["Model", "Settings", "Graphics"]),
    library("Display", ["Model", "Settings", "Graphics", "CDRM"]),
    library("Renderer", ["Scene", "Display", "Wire"]),
    library("Prompts", ["Client", "Scene"]),
    library("Session", ["Input", "Prompts", "Renderer"]),
    library("Commands", ["Session", "Running"]),
    .executableTarget(
      name: "vitrine", dependencies: ["Commands"], exclude: ["README.md"],
      linkerSettings: [
        // Embedded Swift does not link what module maps name, and pkg-config omits these.
        .linkedLibrary("m"), .linkedLibrary("z"),
        .unsafeFlags(
          releaseLinking + ["-Xlinker", "--as-needed", "-Xlinker", "--icf=all", "-use-ld=lld"]
            + ["-Xlinker", "-O2", "-Xlinker", "-z", "-Xlinker", "pack-relative-relocs"],
          .when(configuration: .release)),
      ]),

    // Other packages build this one, so it has no dependencies and no unsafe flags.
    .target(name: "VitrineClient", exclude: ["README.md"]),

    // Optimised even for tests, because it compares whole screens.
    .target(name: "Rig", path: "Tests/Rig", swiftSettings: [.unsafeFlags(["-O"])]),
    tests("UnitTests", ["Session", "Running"]),
    tests("CommandTests", ["Formats"]),
    tests("GuestTests"),
    tests("DistTests"),
    tests("RootTests"),
    .executableTarget(
      name: "Simulation", dependencies: ["Session"], path: "Tests/Simulation", exclude: ["Faults"],
      cSettings: gnuSource),
    .executableTarget(name: "Benchmark", dependencies: ["Rig"], path: "Benchmarks"),
  ],
  cLanguageStandard: .gnu2x
)
