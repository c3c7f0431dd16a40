import Foundation
import PackagePlugin

/// Runs scripts/wayland-protocols before a build, so that `swift build` needs no `make` before it.
@main struct WaylandProtocols: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) -> [Command] {
    let project = context.package.directoryURL
    return [
      .prebuildCommand(
        displayName: "Running wayland-scanner",
        executable: project.appending(path: "scripts/wayland-protocols"),
        arguments: [project.appending(path: ".build/generated").path],
        outputFilesDirectory: context.pluginWorkDirectoryURL)
    ]
  }
}
