/// How much the layout gives up to fit a screen.
struct Fit {
  var gaps = 1.0
  /// Logo, round bar and `@image`.
  var pictures = 1.0
  var text = 1.0
  var smallestText = 10
  var titleLines = Int.max
  var messageLines = Int.max
  var footerLines = Int.max
  var logLines = Int.max
  var failureLines = Int.max
  var showsDetails = true
  var showsLogo = true
  var showsCaption = true

  /// A size that the settings give holds out longer than one that the layout chose.
  func pictureScale(isSet: Bool) -> Double { isSet && pictures > 0.5 ? 1 : pictures }

  /// Ever tighter, giving up what matters least first. The bar and `@info` rows always stay.
  static var sequence: [Fit] {
    let concessions: [(inout Fit) -> Void] = [
      { $0.gaps = 0.7 },
      { $0.messageLines = 2 },
      { $0.pictures = 0.85 },
      { $0.logLines = 10 },
      { $0.gaps = 0.45 },
      { $0.pictures = 0.7 },
      { $0.text = 0.85 },
      { $0.logLines = 5 },
      { $0.pictures = 0.55 },
      {
        $0.logLines = 3
        $0.footerLines = 1
      },
      { $0.messageLines = 1 },
      {
        $0.gaps = 0.25
        $0.text = 0.7
      },
      { $0.pictures = 0.4 },
      { $0.logLines = 1 },
      { $0.showsDetails = false },
      { $0.logLines = 0 },
      { $0.titleLines = 1 },
      { $0.showsLogo = false },
      { $0.failureLines = 1 },
      {
        $0.gaps = 0.1
        $0.text = 0
        $0.smallestText = 9
      },
      { $0.footerLines = 0 },
      { $0.titleLines = 0 },
      { $0.failureLines = 0 },
      { $0.messageLines = 0 },
      {
        $0.showsCaption = false
        $0.pictures = 0.2
      },
      { $0.smallestText = 8 },
      { $0.smallestText = 7 },
    ]
    var fit = Fit()
    return [fit]
      + concessions.map { concede in
        concede(&fit)
        return fit
      }
  }
}
