/// The distances between the layout's blocks, in points, before a `Fit` narrows them.
enum Gap {
  static let aboveTitle = 22.0
  static let aboveStraightBar = 18.0
  static let aboveRoundBar = 20.0
  static let aboveCaption = 12.0
  /// This gap applies where the bar holds the percentage or the mark, and the caption the rest.
  static let aboveCaptionOfRing = 14.0
  static let aboveMessage = 4.0
  static let aboveDetails = 5.0
  static let aboveFailureLines = 8.0
  static let abovePicture = 14.0

  /// This gap parts the centred column from the blocks at the bottom of the screen.
  static let aboveBottomBlocks = 12.0
  static let aboveLog = 10.0
  static let aboveFooter = 10.0

  /// This gap parts the centred column from a picture or a round bar at its side.
  static let besideColumn = 12.0
}
