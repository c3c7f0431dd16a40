import System

/// What can be told of a command, or of the text of a shell script, without running it.
package struct ShellText {
  /// Tools that write only where their arguments say, and those that write nothing.
  private static var plainTools: [String] {
    """
    cp mv rm ln dd cat tee tar pv install rsync curl wget mkdir rmdir touch chmod chown truncate
    xz xzcat unxz zstd zstdcat unzstd gzip gunzip zcat bzip2 bzcat unzip bmaptool
    mke2fs mkfs.ext4 mkfs.vfat e2fsck resize2fs sfdisk blockdev flashcp ubiupdatevol
    echo printf head tail cmp md5sum sha256sum sleep sync true false test [ : set exit wait
    fi done
    """.fields(separatedBy: " \n")
  }
  private static var mountTools: [String] { ["mount", "umount"] }

  /// The first word of each command, or nil if the shell may put words together.
  private let programs: [String]?

  /// A command that no shell runs.
  package init(program: String) { programs = [ShellText.tool(program)] }

  package init(script: String) {
    let keywords = ["if", "then", "else", "elif", "while", "until", "do", "exec", "!"]
    let lines = script.fields(separatedBy: "\n").filter { !$0.starts(withText: "#") }
    guard !lines.contains(where: { $0.utf8.contains(where: "$`*?~{\\".utf8.contains) }) else {
      programs = nil
      return
    }
    let commands = lines.flatMap { $0.replacingText(">&", with: ">").fields(separatedBy: ";|&()") }
    programs = commands.compactMap { command in
      command.fields(separatedBy: " \t").first { !keywords.contains($0) }.map(ShellText.tool)
    }
  }

  /// Whether all that is written is named in the text, or lies in a folder that is.
  package var namesAllTargets: Bool { usesOnly(ShellText.plainTools + ShellText.mountTools) }

  /// Whether it is certain that nothing is unmounted.
  package var leavesMountsAlone: Bool { usesOnly(ShellText.plainTools) }

  /// A program outside the system's folders is the user's own, whatever its name.
  private static func tool(_ word: String) -> String {
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin"].contains(Path.folder(of: word))
      ? Path.name(of: word) : word
  }

  private func usesOnly(_ tools: [String]) -> Bool { programs?.allSatisfy(tools.contains) == true }
}
