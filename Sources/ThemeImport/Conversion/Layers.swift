import Graphics

/// A performance, sorted into what vitrine has room for: a still backdrop, and one logo that may move.
struct Layers {
  /// If motion is spread over more of the screen than this, only its largest part is kept.
  private static let mostMovingShare = 0.4
  /// Pictures that are closer than this share of the screen's height belong together.
  private static let nearShare = 0.06

  private(set) var backdrop: [Placement] = []
  /// The logo's pictures at each tick, from when the theme has settled.
  private(set) var logo: [[Placement]] = []
  /// This is a part of the backdrop.
  let wallpaper: Set<Placement>
  /// Whether something stands still here that moves in the theme.
  private(set) var hasLostMotion = false
  /// Whether the theme begins with a picture that never comes again.
  let hasOpening: Bool

  init(_ ticks: [[Placement]], on size: Size, gallery: Gallery) {
    let screen = Rect(size)
    let last = ticks.last ?? []
    hasOpening = ticks.count > 4 && !ticks[(ticks.count / 2)...].contains(ticks[2])
    var still = Set(last)
    for shown in ticks[(ticks.count / 2)...] where shown != last { still.formIntersection(shown) }
    wallpaper = gallery.wallpaper(among: Array(last.prefix { still.contains($0) }), on: screen)

    let margin = Int(Double(screen.height) * Layers.nearShare)
    let movers = ticks[(ticks.count / 2)...].joined().filter { !still.contains($0) }
    let clusters = Layers.clusters(
      of: movers.map { gallery.frame(of: $0).intersection(screen) }, margin: margin)
    var moving = clusters.reduce(Rect.empty) { $0.union($1) }
    if Double(moving.area) > Layers.mostMovingShare * Double(screen.area) {
      moving = clusters.max { $0.area < $1.area } ?? .empty
    }
    if max(moving.width, moving.height) > Animation.sideLimit { moving = .empty }
    hasLostMotion = clusters.contains { !moving.contains($0) }

    // What lies near the motion keeps its distance from it on a screen of another size.
    var reach = moving.isEmpty ? [] : [moving.inset(x: -margin, y: -margin)]
    var companions = Set<Placement>()
    for placement in last {
      let frame = gallery.frame(of: placement)
      guard still.contains(placement) else {
        if !frame.intersects(moving) { backdrop.append(placement) }
        continue
      }
      let isNear = !wallpaper.contains(placement) && reach.contains { $0.intersects(frame) }
      let whole = reach.reduce(frame) { $0.union($1) }.intersection(screen)
      let canPlay = max(whole.width, whole.height) <= Animation.sideLimit
      if placement.layer == .logo || (placement.layer == .either && isNear && canPlay) {
        companions.insert(placement)
        reach.append(frame)
      } else {
        backdrop.append(placement)
      }
    }
    logo = ticks.map { shown in
      shown.filter {
        still.contains($0) ? companions.contains($0) : gallery.frame(of: $0).intersects(moving)
      }
    }
  }

  /// Joins rectangles that are near each other.
  private static func clusters(of rects: [Rect], margin: Int) -> [Rect] {
    var clusters: [Rect] = []
    for var rect in rects where !clusters.contains(where: { $0.contains(rect) }) {
      while let index = clusters.firstIndex(where: {
        $0.inset(x: -margin, y: -margin).intersects(rect)
      }) {
        rect = rect.union(clusters.remove(at: index))
      }
      clusters.append(rect)
    }
    return clusters
  }
}

extension Gallery {
  /// What covers this share of the screen is a wallpaper.
  static let wallpaperShare = 0.6

  /// Returns the pictures that are that large, alone or together with their copies.
  func wallpaper(among placements: [Placement], on screen: Rect) -> Set<Placement> {
    var areas: [ID: Double] = [:]
    for placement in placements {
      areas[placement.picture, default: 0] += Double(frame(of: placement).intersection(screen).area)
    }
    let least = Gallery.wallpaperShare * Double(screen.area)
    return Set(placements.filter { areas[$0.picture] ?? 0 >= least })
  }
}
