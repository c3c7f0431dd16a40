// swift-tools-version: 6.2
import PackageDescription

let package = Package(
  name: "installer",
  // In a package of your own, write `.package(url: URL, branch: "main")` with vitrine's git URL.
  dependencies: [.package(name: "vitrine", path: "../../..")],
  targets: [
    .executableTarget(
      name: "installer", dependencies: [.product(name: "VitrineClient", package: "vitrine")],
      path: "Sources")
  ]
)
