import CSystem
import Model

/// Follows one finger, pen or mouse through a device's evdev events.
///
/// Of several fingers, it follows the first until that is lifted. A finger or a button that was
/// down before the first event is never reported.
package struct ContactTracker {
  package struct Axis {
    let minimum: Int32
    let maximum: Int32
    /// The last value of each finger's slot. An axis without slots has one value.
    var values: [Int32]

    package init(minimum: Int32, maximum: Int32, values: [Int32]) {
      self.minimum = minimum
      self.maximum = maximum
      self.values = values
    }

    func share(in slot: Int) -> Double {
      guard values.indices.contains(slot), maximum != minimum else { return 0 }
      return (Double(values[slot]) - Double(minimum)) / (Double(maximum) - Double(minimum))
    }

    mutating func set(_ value: Int32, in slot: Int) {
      if values.indices.contains(slot) { values[slot] = value }
    }
  }

  package typealias Axes = (x: Axis, y: Axis)

  /// One report of a device with the multi-touch protocol A, which lists all its contacts in each.
  private struct Listing {
    var hasPosition = false
    /// Whether the first contact has been listed in full, so that all else is about other fingers.
    var isPastFirst = false
    var isLifted = false
  }

  private var single: Axes?
  private var multiple: Axes?
  private let isFinger: Bool
  /// These are libinput's six numbers: x′ = ax + by + c, and y′ = dx + ey + f.
  private let calibration: [Double]
  /// This is nil for a device that has no slots.
  private var slot: Int?
  private var listing = Listing()
  private var sizingAxes: [Int32] = []
  /// The slot of the finger that is followed, which stays set until its end has been reported.
  private var followedSlot: Int?
  /// Whether the device has numbered a finger. Its single-touch events then add nothing.
  private var tracksFingers = false
  private var isDown = false
  private var moved = (x: 0, y: 0)
  private var hasNews = false

  /// A mouse has no axes. `slot` is the one that the device's next events are about, or nil if it
  /// has no slots.
  package init(single: Axes?, multiple: Axes?, slot: Int?, isFinger: Bool, calibration: [Double]) {
    self.single = single
    self.multiple = multiple
    self.slot = slot
    self.isFinger = isFinger
    self.calibration = calibration
  }

  /// Returns a report at the end of each group of events that has changed something.
  package mutating func take(type: Int32, code: Int32, value: Int32) -> PointerReport? {
    if slot == nil && multiple != nil && takeListed(type: type, code: code, value: value) {
      hasNews = true
      return nil
    }
    switch (type, code) {
    case (EV_SYN, SYN_REPORT): return report()
    case (EV_KEY, BTN_TOUCH), (EV_KEY, BTN_LEFT): if !tracksFingers { isDown = value != 0 }
    case (EV_REL, REL_X): moved.x &+= Int(value)
    case (EV_REL, REL_Y): moved.y &+= Int(value)
    case (EV_ABS, ABS_X): single?.x.set(value, in: 0)
    case (EV_ABS, ABS_Y): single?.y.set(value, in: 0)
    case (EV_ABS, ABS_MT_SLOT): slot = Int(value)
    case (EV_ABS, ABS_MT_POSITION_X): multiple?.x.set(value, in: slot ?? 0)
    case (EV_ABS, ABS_MT_POSITION_Y): multiple?.y.set(value, in: slot ?? 0)
    case (EV_ABS, ABS_MT_TRACKING_ID) where slot != nil:
      tracksFingers = true
      if followedSlot == nil && value >= 0 { followedSlot = slot }
      if followedSlot == slot { isDown = value >= 0 }
    default: return nil
    }
    hasNews = true
    return nil
  }

  /// Returns whether the event is a part of protocol A.
  private mutating func takeListed(type: Int32, code: Int32, value: Int32) -> Bool {
    switch (type, code) {
    case (EV_SYN, SYN_MT_REPORT): listing.isPastFirst = true
    case (EV_KEY, BTN_TOUCH) where value == 0: listing.isLifted = true
    case (EV_ABS, ABS_MT_TOUCH_MAJOR...ABS_MT_TOOL_Y) where listing.isPastFirst: break
    case (EV_ABS, ABS_MT_POSITION_X):
      multiple?.x.set(value, in: 0)
      listing.hasPosition = true
    case (EV_ABS, ABS_MT_POSITION_Y): multiple?.y.set(value, in: 0)
    // Some drivers list a finger once more as it is lifted, with no size. Others never give a size.
    case (EV_ABS, ABS_MT_PRESSURE), (EV_ABS, ABS_MT_TOUCH_MAJOR):
      if value > 0 && !sizingAxes.contains(code) { sizingAxes.append(code) }
      if value == 0 && sizingAxes.contains(code) { listing.isLifted = true }
    case (EV_ABS, ABS_MT_TRACKING_ID): if value < 0 { listing.isLifted = true }
    default: return false
    }
    return true
  }

  private mutating func report() -> PointerReport? {
    guard hasNews else { return nil }
    let isListed = listing.hasPosition || listing.isPastFirst
    if isListed || listing.isLifted { isDown = listing.hasPosition && !listing.isLifted }
    listing = Listing()
    defer {
      hasNews = false
      moved = (0, 0)
      if !isDown { followedSlot = nil }
    }
    guard let axes = tracksFingers || isListed ? multiple ?? single : single ?? multiple else {
      return PointerReport(.by(x: moved.x, y: moved.y), isDown: isDown, isFinger: false)
    }
    guard followedSlot != nil || !tracksFingers else { return nil }
    let place = multiple == nil ? 0 : followedSlot ?? 0
    let x = axes.x.share(in: place)
    let y = axes.y.share(in: place)
    return PointerReport(.to(calibrated(x, y)), isDown: isDown, isFinger: isFinger)
  }

  private func calibrated(_ x: Double, _ y: Double) -> Spot {
    guard calibration.count == 6 else { return Spot(x, y) }
    return Spot(
      calibration[0] * x + calibration[1] * y + calibration[2],
      calibration[3] * x + calibration[4] * y + calibration[5])
  }
}
