// swift-tools-version: 6.2
import PackageDescription

// This describes the debug build and the tests. scripts/release builds what is shipped, from the same
// targets.

// Defined here and not in a header, where it would break importing Foundation in tests.
let gnuSource: [CSetting] = [.define("_GNU_SOURCE")]

func library(_ name: String, _ dependencies: [Target.Dependency] = []) -> Target {
  .target(
    name: name, dependencies: dependencies, exclude: ["README.md"], cSettings: gnuSource,
    // Embedded Swift insists on this, so the debug build had better say so first.
    swiftSettings: [.enableUpcomingFeature("MemberImportVisibility")])
}

func tests(_ name: String, _ dependencies: [Target.Dependency] = []) -> Target {
  .testTarget(name: name, dependencies: dependencies + ["Rig"], cSettings: gnuSource)
}

let package = Package(
  name: "vitrine",
  products: [
    .executable(name: "vitrine", targets: ["vitrine"]),
    .executable(name: "vitrine-import-theme", targets: ["vitrine-import-theme"]),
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
    .systemLibrary(name: "CHarfBuzz", pkgConfig: "harfbuzz"),
    .systemLibrary(name: "CFriBidi", pkgConfig: "fribidi"),
    .systemLibrary(name: "CLCMS", pkgConfig: "lcms2"),
    .systemLibrary(name: "CLZ4", pkgConfig: "liblz4"),
    .systemLibrary(name: "CXKB", pkgConfig: "xkbcommon"),
    .systemLibrary(name: "CDBus", pkgConfig: "dbus-1"),
    .target(name: "CAssets", exclude: ["README.md"]),
    .target(
      name: "CWayland", exclude: ["README.md"], linkerSettings: [.linkedLibrary("wayland-client")],
      plugins: ["WaylandProtocols"]),
    .plugin(name: "WaylandProtocols", capability: .buildTool(), path: "scripts/WaylandProtocols"),

    library("System", ["CSystem"]),
    library("Model", ["System"]),
    library("Formats", ["Model", "CJSMN"]),
    library("Wire", ["Model"]),
    library("Client", ["Wire"]),
    library("Settings", ["System", "CAssets"]),
    library("Input", ["Formats", "Client", "CDBus"]),
    library("Records", ["Formats"]),
    library("Storage", ["Model"]),
    library("Running", ["Formats", "Storage"]),
    library(
      "Graphics",
      [
        "System", "CPixman", "CFreeType", "CPNG", "CJPEG", "CGIF", "CQRCode", "CAssets",
        "CHarfBuzz", "CFriBidi", "CLCMS", "CLZ4",
      ]),
    library("Scene", ["Model", "Settings", "Graphics"]),
    library("Display", ["Model", "Settings", "Graphics", "CDRM", "CWayland", "CXKB"]),
    library("Renderer", ["Scene", "Display", "Wire"]),
    library("PromptMachine", ["Model"]),
    library("Prompts", ["PromptMachine", "Client", "Scene"]),
    library("SessionMachine", ["PromptMachine", "Wire"]),
    library("Session", ["SessionMachine", "Input", "Prompts", "Renderer", "Records"]),
    library("Plymouth", ["Session"]),
    library("Commands", ["Plymouth", "Running"]),
    .executableTarget(name: "vitrine", dependencies: ["Commands"], exclude: ["README.md"]),

    library("ThemeImport", ["Formats", "Graphics"]),
    .executableTarget(
      name: "vitrine-import-theme", dependencies: ["ThemeImport"], exclude: ["README.md"]),

    // Other packages build this one, so it has no dependencies and no unsafe flags.
    .target(name: "VitrineClient", exclude: ["README.md"]),

    // Optimised even for tests, because it compares whole screens.
    .target(name: "Rig", path: "Tests/Rig", swiftSettings: [.unsafeFlags(["-O"])]),
    tests("UnitTests", ["Plymouth", "Running"]),
    tests("CommandTests", ["Formats"]),
    tests("GuestTests"),
    tests("DistTests"),
    tests("RootTests"),
    // This has no tests. scripts/fuzz links it with libFuzzer.
    .testTarget(
      name: "Fuzz", dependencies: ["Client", "Plymouth", "Storage", "ThemeImport"],
      cSettings: gnuSource),
    .executableTarget(
      name: "Simulation", dependencies: ["SessionMachine", "Client"], path: "Tests/Simulation",
      exclude: ["Faults"],
      cSettings: gnuSource),
    .executableTarget(name: "Benchmark", dependencies: ["Rig"], path: "Benchmarks"),
  ],
  cLanguageStandard: .gnu2x
)
