import Model

extension Tool {
  /// The tools that install packages, apart from apt.
  static var installers: [Tool] {
    [
      // ( 1/12) upgrading linux                  [#####-----]  45%
      Tool(.pacman, "(<step>/<steps>) <word> <any> <percent>%", means: .custom(Pacman.read)),
      Tool(.pacman, "(<step>/<steps>) <word> <word><end>", means: .custom(Pacman.read)),

      //    ━━━━━━╸━━━━━━━━━ 0.9/2.5 MB 1.7 MB/s eta 0:00:01
      Tool(.pip, "<bar><count>/<total> <word> <size>/s eta ", on: .lineLikeAScripts),
      Tool(.pip, "<bar><count>/<total> <word> <size>/s <clock>", on: .lineLikeAScripts),
      Tool(.pip, "<bar><count>/<total> <word> ? eta ", on: .lineLikeAScripts),
      // On a narrow terminal, the units move to a second line.
      Tool(.pip, "<bar><count>/<total> <number> eta ", on: .lineLikeAScripts),
      //    ━━━━━╺━━━━━━━━━━ 1/3 [numpy]
      Tool(.pip, "<bar><count>/<total> [", on: .redrawnLine),
      // Progress 262144 of 2500681
      Tool(.pip, "Progress <done> of <whole><end>"),
    ]
  }
}

private enum Pacman {
  /// pacman numbers its checks and its hooks in the same way as the packages.
  private static var verbs: [String] {
    ["installing", "upgrading", "reinstalling", "downgrading", "removing"]
  }

  /// The verb and the package's name become the message. Without a percentage, `(1/3)` means the
  /// same as a script's `1/3`.
  @Sendable static func read(_ figures: Figures, _ record: Record, _: inout ToolMemory) -> Reading?
  {
    var line = record.line
    guard line.skip(past: ") "), let share = figures.shareOfSteps(at: figures.value ?? 1) else {
      return nil
    }
    let start = line
    line.skipWord()
    guard let verb = start.upTo(line.index).text, verbs.contains(verb) else { return nil }
    line.skipSpaces()
    line.skipWord()
    return .event(.progress(Position(share), start.upTo(line.index).text))
  }
}
