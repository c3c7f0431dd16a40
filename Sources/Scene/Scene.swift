import Graphics
import Model
import Settings
import System

/// The picture for one screen, as a function of the state and the time.
///
/// For each frame, `advance` moves the scene on and tells what has changed, and `draw` is then
/// called for each piece of that damage.
///
/// The scene is a list of elements. When the words change, the layout places the parts anew. A part
/// that comes out as before keeps its element, so only what is new is rasterised and painted.
package final class Scene {
  /// What the screen is like.
  package struct Surface {
    let size: Size
    let isOneBit: Bool
    /// Whether frames are drawn as time passes. Otherwise they are recorded, at any times.
    let isLive: Bool
    /// The size in inches, if the screen has said so.
    let diagonal: Double?
    /// How the picture is turned to lie on the panel. `size` is that of the upright picture.
    package var rotation = Rotation.none
    /// Whether keys come by the system's keymap, and not by a compositor's.
    package var usesSystemKeymap = true

    package init(size: Size, isOneBit: Bool = false, isLive: Bool = true, diagonal: Double? = nil) {
      self.diagonal = diagonal
      self.size = size
      self.isOneBit = isOneBit
      self.isLive = isLive
    }
  }

  /// The point in a timeline that the scene was last advanced to.
  private struct Shown {
    let revision: Int
    let status: Work.Status
    let note: Moment.Note?
    let rateExpiry: Seconds
    let prompt: PromptMotion?
    let isCovered: Bool
    let isUpdate: Bool
    let page: Int
  }

  /// This is a class because each frame walks the slots several times, and a part is slow to copy.
  private final class Slot {
    let part: Part
    let element: any Element
    /// The same element, if it is one that can fade.
    let ink: InkElement?

    init(part: Part, element: any Element, ink: InkElement? = nil) {
      self.part = part
      self.element = element
      self.ink = ink
    }
  }

  /// On a wallpaper, a plate behind a text reaches so many points beyond it.
  private static let marginOfPlate = 4.0

  private let screen: Surface
  private let settings: Settings
  private let assets: Assets
  private let typesetter: Typesetter
  /// This is a second one, so that it can forget old figures while the layout's texts stay.
  private let typesetterOfBlanks: Typesetter
  /// If there is a test pattern, nothing else is drawn.
  private let testPattern: TestPattern?

  private var shown: Shown?
  private var stage: Stage?
  private(set) var background: Background?
  private var content: Content?
  private var picture: Picture?
  private var qrCode: Picture?
  private var logo: LogoElement?
  /// The parts of the layout, with its blanks.
  private var placed: [Part] = []
  /// What is drawn over the background, from back to front.
  private var slots: [Slot] = []
  private var touchable: [(press: Press, frame: Rect)] = []
  private var detailPages = 1
  private var turnsPages = false
  private var nextPageAt = Seconds.infinity
  /// How the layout has grown during this work or this question, and which that is.
  private var growth: (growth: Growth, generation: UInt32, prompt: Int64?)?
  /// The words that are fading out.
  private var leaving: [InkElement] = []
  private var bar: BarElement?
  /// The number of layouts that have been made so far.
  package private(set) var layouts = 0

  package init(on screen: Surface, settings: Settings, assets: Assets) {
    self.screen = screen
    self.settings = settings
    self.assets = assets
    typesetter = Typesetter(assets)
    typesetterOfBlanks = Typesetter(assets)
    let fonts = assets.fonts(for: settings).regular
    testPattern = settings.showsTestPattern ? TestPattern(size: screen.size, fonts: fonts) : nil
  }

  /// The parts of the current layout.
  package var parts: [Part] { slots.map { $0.part } }

  /// Returns what can be touched in the current layout, or nil if that has no prompt.
  package func targetMap() -> TargetMap? {
    guard let prompt = content?.overlay?.prompt else { return nil }
    let targets = touchable.map {
      TargetMap.Target($0, columns: $1.x..<$1.right, rows: $1.y..<$1.bottom)
    }
    var map = TargetMap(
      prompt: prompt.number, width: screen.size.width, height: screen.size.height,
      quarterTurns: screen.rotation.quarters, targets: targets)
    map.pageCount = detailPages
    return map
  }

  /// The number of texts that have been broken into lines and rasterised so far.
  package var textsSet: Int { typesetter.textsSet &+ typesetterOfBlanks.textsSet }

  /// When an element next changes by itself, as an animated logo does, or infinity.
  package var nextChange: Seconds { slots.reduce(nextPageAt) { min($0, $1.element.nextChange) } }

  /// When an animated logo next has a frame to show, or infinity.
  package var nextLogoFrame: Seconds { logo?.nextChange ?? .infinity }
  /// Whether an animated logo is still decoding frames that it will keep.
  package var isPreparingLogo: Bool { logo?.isPreparing == true }

  package func restLogo(until time: Seconds) { logo?.rest(until: time) }

  /// Moves on to `moment` of the timeline, and returns what must be painted again.
  @_optimize(speed)
  package func advance(to moment: Moment, of timeline: Timeline) -> Damage {
    if let testPattern { return testPattern.advance(to: moment.bar.runnerPhase ?? 0) }
    var damage = Damage()
    // Making a `Content` allocates, so a frame that only moves the bar must not come here.
    if contentMayDiffer(at: moment, revision: timeline.revision) {
      rearrange(for: timeline, at: moment, damage: &damage)
    }
    for slot in slots { slot.element.advance(to: moment, damage: &damage) }
    for ink in leaving { ink.advance(to: moment, damage: &damage) }
    if !leaving.isEmpty { leaving.removeAll { $0.hasLeft } }
    shown = Shown(
      revision: timeline.revision, status: moment.status, note: moment.note,
      rateExpiry: moment.rateExpiry, prompt: moment.prompt,
      isCovered: timeline.state.overlay != nil,
      isUpdate: timeline.state.isUpdate, page: moment.page)
    nextPageAt = turnsPages ? moment.nextPageAt : .infinity
    return damage.map { $0.intersection(Rect(screen.size)) }
  }

  /// Draws every pixel in the canvas's clip.
  package func draw(on canvas: Canvas) {
    if let testPattern { return testPattern.draw(on: canvas) }
    canvas.forEachSide(of: bar?.opaquePart ?? .empty) { background?.draw(on: $0) }
    for slot in slots { slot.element.draw(on: canvas) }
    for ink in leaving { ink.draw(on: canvas) }
  }

  // MARK: Making a new layout

  private func contentMayDiffer(at moment: Moment, revision: Int) -> Bool {
    guard let shown else { return true }
    return shown.revision != revision
      || shown.status != moment.status
      || shown.note != moment.note
      || shown.rateExpiry != moment.rateExpiry
      || shown.prompt != moment.prompt
      || (turnsPages && shown.page != moment.page)
  }

  /// Returns the stage for the settings that count in `status`. A new one may change the
  /// background.
  private func stage(
    for status: Work.Status, of state: Screen, damage: inout Damage
  ) -> Stage {
    let overlay = state.overlay
    let isSameState = shown?.status == status && !status.isOutcome
    if let stage, isSameState, overlay == nil, shown?.isCovered == false,
      shown?.isUpdate == state.isUpdate
    {
      return stage
    }
    var wanted = settings.inState(overlay?.prompt == nil ? StateName(status) : .asking)
    let showsResults = status.isOutcome && wanted.layout.outcome == .results && !state.tasks.isEmpty
    if (overlay != nil || status == .notice || showsResults)
      && !Look(BarStyles.named(wanted.bar.style)).hasSeal
    {
      // These screens have one design, whatever the style of the bar is.
      wanted.bar.width = nil
      wanted.bar.thickness = nil
      wanted.bar.style = "beam"
      wanted.bar.place = Settings.Place()
    }
    if status == .notice { wanted.layout.anchors = .regular }
    if state.isUpdate {
      wanted.layout.anchors = .regular
      if wanted.warning.isEmpty { wanted.warning = wanted.words[.keepOn] }
    }
    let firmwareLogo = FirmwareLogo(wanted, on: screen, assets: assets)
    firmwareLogo?.fit(&wanted)
    if let stage, stage.settings == wanted { return stage }
    func makeStage() -> Stage {
      Stage(
        size: screen.size, settings: wanted, assets: assets, isOneBit: screen.isOneBit,
        diagonal: screen.diagonal, logoTurn: firmwareLogo?.turn ?? .none)
    }
    var new = makeStage()
    if stage.map({ Background.isSame(on: $0, new) }) != true {
      // The old picture goes first, because two of them may not fit into memory.
      background = nil
      background = Background(new)
      damage.add(new.screen)
      // The colours for a picture are wrong if that picture has only now proved to be broken.
      if new.picture != nil && new.picture?.size == nil { new = makeStage() }
    }
    return new
  }

  /// Lays the state out, unless it has the same content as before, and fills the blanks in.
  private func rearrange(for timeline: Timeline, at moment: Moment, damage: inout Damage) {
    let stage = stage(for: moment.status, of: timeline.state, damage: &damage)
    let isNewStage = stage !== self.stage
    let showsKeymap =
      timeline.state.overlay?.prompt?.question.isSecret == true && screen.usesSystemKeymap
    let rates = timeline.rates(at: moment)
    let content = Content(
      timeline.state, moment, stage, rates: rates,
      keyboardLayout: showsKeymap ? assets.keyboardLayout : "", after: self.content)
    let hasNewPhase = content.isAtWork != self.content?.isAtWork
    let oldLogo = logo
    if isNewStage || content != self.content || assets.picture !== picture {
      place(content, on: stage, generation: timeline.state.work.generation, damage: &damage)
    } else if !content.tasks.hasActiveRow {
      return
    }
    var parts = BlankFiller(tasks: timeline.state.tasks, rates: rates, stage: stage)
      .fill(placed, with: typesetterOfBlanks)
    if !stage.canRaiseArtwork, !stage.isOneBit, let background {
      parts = background.addingPlates(to: parts, margin: stage.pixels(Scene.marginOfPlate))
    }
    let fades = moment.textFade != nil && shown != nil
    var gone = slots
    slots = []
    for part in parts {
      let isOutdated =
        switch part.kind {
        case .bar: isNewStage || hasNewPhase || (logo !== oldLogo && logo?.isDrawnByBar == true)
        case .spinner, .seal, .rowSpinner, .rowSeal, .stillSeal: isNewStage
        case .logo: logo !== oldLogo
        default: false
        }
      if !isOutdated, let index = gone.firstIndex(where: { $0.part == part }) {
        slots.append(gone.remove(at: index))
      } else if let slot = makeSlot(for: part, among: parts, content: content, on: stage) {
        if fades && part.role.fades { slot.ink?.fading = .arriving }
        slot.element.advance(to: moment, damage: &damage)
        damage.add(slot.element.bounds)
        slots.append(slot)
      }
    }
    if !slots.contains(where: { $0.element === bar }) { bar = nil }
    for slot in gone {
      if fades && slot.part.role.fades, let ink = slot.ink {
        ink.fading = .leaving
        leaving.append(ink)
      } else {
        damage.add(slot.element.bounds)
      }
    }
  }

  /// Makes a new layout, which goes on from how the last one of the same work has grown.
  private func place(_ content: Content, on stage: Stage, generation: UInt32, damage: inout Damage)
  {
    if content.qrCode != self.content?.qrCode {
      qrCode = assets.qrCode(of: content.qrCode, within: stage.limits.size)
    }
    let prompt = content.overlay?.prompt
    let hasLostRows = content.tasks.isEmpty && self.content?.tasks.isEmpty == false
    let isSameWork =
      content.isAtWork && self.content?.isAtWork == true && !hasLostRows
      && growth?.generation == generation
    if stage !== self.stage || growth?.prompt != prompt?.number || (prompt == nil && !isSameWork) {
      growth = nil
    }
    self.stage = stage
    self.content = content
    picture = assets.picture
    layouts &+= 1

    let arrangement = layOut(content, on: stage)
    placed = arrangement.block.parts
    touchable = arrangement.block.touchable
    detailPages = arrangement.block.detailPages
    turnsPages = arrangement.block.turnsPages
    growth = arrangement.growth.map { ($0, generation, prompt?.number) }
    if background?.raise(by: arrangement.growth?.rise ?? 0) == true { damage.add(stage.screen) }
  }

  /// Places the parts, and reads the logo anew if its size has changed.
  private func layOut(_ content: Content, on stage: Stage) -> Arrangement {
    let arrangement = Layout.arrange(
      content, pictures: [picture, qrCode].compactMap { $0 },
      artwork: background?.artwork ?? .empty,
      on: stage, typesetter: typesetter, after: growth?.growth)
    guard let source = stage.logo,
      let frame = arrangement.block.parts.first(where: { $0.kind == .logo })?.frame
    else {
      logo = nil
      return arrangement
    }
    let playing: LogoElement.Playing = screen.isLive ? .live : .recorded
    if let old = logo, old.source === source, old.bounds.size == frame.size, old.playing == playing
    {
      if old.bounds != frame { logo = LogoElement(moving: old, to: frame) }
    } else {
      logo = LogoElement(
        source, frame: frame, playing: playing, folderRate: stage.settings.logo.frameRate)
    }
    logo?.isDrawnByBar = stage.style?.form == .tile
    // A logo that turns out to be broken must not leave a hole, so the layout is made without it.
    return logo == nil ? layOut(content, on: stage) : arrangement
  }

  /// Makes the pixels for one of `parts`. Returns nil if its picture cannot be read.
  private func makeSlot(for part: Part, among parts: [Part], content: Content, on stage: Stage)
    -> Slot?
  {
    let frame = part.frame
    switch part.kind {
    case .text(let text, let color):
      let ink = InkElement(.text(text, frame: frame), color: color)
      return Slot(part: part, element: ink, ink: ink)
    case .mark(let mark, let color):
      let ink = InkElement(.mask(mark.mask(in: frame, isOneBit: stage.isOneBit)), color: color)
      return Slot(part: part, element: ink, ink: ink)
    case .percent(let face):
      return Slot(part: part, element: PercentLabel(face, frame: frame))
    case .spinner, .rowSpinner:
      return Slot(
        part: part, element: Spinner(frame: frame, isOfRow: part.kind == .rowSpinner, stage: stage))
    case .rowSeal(let succeeded):
      let growth: Seal.Growth = shown == nil ? .none : .textFade
      return Slot(
        part: part, element: Seal(frame: frame, succeeded: succeeded, growth: growth, stage: stage))
    case .stillSeal(let succeeded, let color, let ink):
      let seal = Seal(
        frame: frame, succeeded: succeeded, growth: .none, stage: stage, color: color, ink: ink)
      return Slot(part: part, element: seal)
    case .pill(let color):
      return Slot(
        part: part,
        element: StillElement(Paint(color), in: frame, cornerRadius: Double(frame.height)))
    case .seal(let succeeded):
      return Slot(
        part: part,
        element: Seal(frame: frame, succeeded: succeeded, growth: .horizon, stage: stage))
    case .fill(let color):
      return Slot(part: part, element: StillElement(Paint(color), in: frame))
    case .box(let color, let radius):
      return Slot(
        part: part, element: StillElement(Paint(color), in: frame, cornerRadius: Double(radius)))
    case .outline(let color, let radius, let width):
      let shape = Pill(frame, radius: Double(radius))
      let mask = Mask(frame) { x, y in
        let inked = shape.coverage(x, y) - coverage(inside: shape.depth(x, y) - Float(width))
        return stage.isOneBit ? inked.rounded() : inked
      }
      return Slot(part: part, element: InkElement(.mask(mask), color: color))
    case .picture(let picture):
      guard let image = picture.image(ofSize: frame.size) else { return nil }
      // A code's corners are rounded with a radius of two modules, well inside its white border.
      let modules = picture.isQRCode && !stage.isOneBit ? picture.moduleCount : nil
      let radius = modules.map { 2 * Double(frame.width / $0) } ?? 0
      let paint = Paint(image, x: frame.x, y: frame.y)
      return Slot(part: part, element: StillElement(paint, in: frame, cornerRadius: radius))
    case .blank:
      return nil
    case .logo:
      return logo.map { Slot(part: part, element: $0) }
    case .bar(let thickness, let color):
      let seal = parts.first { if case .seal = $0.kind { true } else { false } }
      let context = BarContext(
        frame: frame, thickness: thickness, color: color,
        logo: logo?.isDrawnByBar == true ? logo?.paint : nil,
        isOutcome: !content.isAtWork, sealSide: seal?.frame.width ?? 0, stage: stage)
      guard let style = stage.style?.make(context) else { return nil }
      bar = BarElement(style, frame: frame)
      return bar.map { Slot(part: part, element: $0) }
    }
  }
}

extension Part.Role {
  /// Whether such a part fades when the words change. All others are cut.
  fileprivate var fades: Bool {
    self == .title || self == .message || self == .details || self == .footer
  }
}
