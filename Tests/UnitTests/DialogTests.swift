import CSystem
import Formats
import Graphics
import Model
import Scene
import System
import Testing
import Wire

private func choosing(_ names: [String]) -> Question {
  var question = Question(.choice, "Which?")
  question.choices = names.map { Question.Choice($0) }
  return question
}

private func presses(_ text: String) -> [Press] {
  var decoder = KeyDecoder()
  return text.utf8.compactMap { decoder.take($0) } + [decoder.giveUpWaiting()].compactMap { $0 }
}

private func describe(_ answer: Answer?) -> String {
  guard case .typed(let text) = answer else { return answer.map { "\($0)" } ?? "open" }
  return String(decoding: text.bytes, as: UTF8.self)
}

@Suite struct DialogTests {
  @Test func aTerminalsSequencesBecomePresses() {
    #expect(
      presses("\u{1B}[A\u{1B}OB\u{1B}[Z\u{1B}\t") == [
        .arrow(.up), .arrow(.down), .previous, .previous,
      ])
    #expect(presses("\u{1B}[[A\u{1B}[1;5C\u{1B}[3~\u{1B}x") == [.other, .other, .other, .other])
    #expect(presses("\r\n\n\u{7F}\u{15}\u{1B}") == [.enter, .enter, .backspace, .clear, .escape])
  }

  @Test(arguments: [
    ("añ€\u{7F}\u{7F}b\r", "ab"), ("abc\u{15}d\r", "d"), ("a\u{1B}", "cancelled"), ("a", "open"),
  ])
  func aSecretIsEditedByWholeCharactersAndNeverShown(keys: String, wanted: String) throws {
    var dialog = try Dialog(Question(.secret, "?"), number: 1)
    let answer = presses(keys).compactMap { dialog.take(.key($0)) }.first
    #expect(describe(answer) == wanted && dialog.prompt.typed.isEmpty)
  }

  @Test func aFullTextIsNotCutInsideACharacter() throws {
    let text = try LockedText()
    for byte in String(repeating: "€", count: 700).utf8 { text.append(byte) }
    #expect(text.byteCount % 3 == 0 && text.byteCount > 2040)
  }

  @Test func focusStartsOnNoOrOnAHarmlessChoiceAndAnyKeyStopsTheCountdown() throws {
    #expect(try Dialog(Question(.confirm, "?"), number: 1).prompt.focus == Question.no)
    var question = choosing(["Erase", "Keep"])
    question.choices[0].isDestructive = true
    question.timeout = 10
    var dialog = try Dialog(question, number: 1)
    #expect(dialog.prompt.focus == 1 && dialog.deadline == .infinity)
    dialog.startCountdown(at: 5)
    #expect(dialog.deadline == 15)
    _ = dialog.take(.key(.other))
    #expect(dialog.deadline == .infinity)
  }

  @Test func aTouchChoosesOnlyWhereItBeganAndEnded() throws {
    var dialog = try Dialog(choosing(["A", "B"]), number: 1)
    let halves = [
      TargetMap.Target(.choose(0), columns: 0..<50, rows: 0..<100),
      .init(.choose(1), columns: 50..<100, rows: 0..<100),
    ]
    func touch(_ x: Double, _ isDown: Bool) -> String {
      describe(
        dialog.take(.pointer(PointerReport(.to(Spot(x, 0.5)), isDown: isDown, isFinger: true))))
    }
    #expect([touch(0.2, true), touch(0.2, false)] == ["open", "open"])
    dialog.targets = TargetMap(prompt: 1, width: 100, height: 100, quarterTurns: 0, targets: halves)
    #expect([touch(0.2, false), touch(0.2, true), touch(0.7, false)] == ["open", "open", "open"])
    #expect([touch(0.7, true), touch(1.0, false)] == ["open", "chosen(1)"])
  }

  @Test func onlyTheFirstFingerIsFollowed() {
    let axis = ContactTracker.Axis(minimum: 0, maximum: 100, values: [0, 0])
    var tracker = ContactTracker(
      single: nil, multiple: (axis, axis), slot: 0, isFinger: true, calibration: [])
    func frame(_ events: (Int32, Int32)...) -> PointerReport? {
      for (code, value) in events { _ = tracker.take(type: EV_ABS, code: code, value: value) }
      return tracker.take(type: EV_SYN, code: SYN_REPORT, value: 0)
    }
    func report(_ isDown: Bool) -> PointerReport {
      PointerReport(.to(Spot(0.25, 0)), isDown: isDown, isFinger: true)
    }
    #expect(frame((ABS_MT_TRACKING_ID, 1), (ABS_MT_POSITION_X, 25)) == report(true))
    #expect(
      frame((ABS_MT_SLOT, 1), (ABS_MT_TRACKING_ID, 2), (ABS_MT_POSITION_X, 90)) == report(true))
    #expect(frame((ABS_MT_SLOT, 0), (ABS_MT_TRACKING_ID, -1)) == report(false))
    #expect(frame((ABS_MT_SLOT, 1), (ABS_MT_TRACKING_ID, -1)) == nil)
  }

  @Test func theKeysOnTheScreenAndTheWheelHaveAllOfASCII() {
    let printable = Set(UInt8(0x20)...0x7E)
    let layers: [Keyboard.Layer] = [.lower, .upper, .digits, .symbols]
    #expect(Set(layers.flatMap { $0.rows.joined().utf8 }) == printable)
    #expect(printable.allSatisfy { Keyboard.wheel(digitsOnly: false).contains(.byte($0)) })
  }

  @Test func systemdsFileBecomesAQuestion() throws {
    let text =
      "[Other]\nEcho=1\n[Ask]\nPID=7\nSocket=/run/s\nNotAfter=2500000\nSilent=1\nNew=x\nMessage=For a=b:\n"
    let request = try #require(PasswordRequest(text, usualMessage: "Password"))
    #expect(
      request.question.kind == .secret && request.question.text == "For a=b"
        && request.question.isSilent)
    #expect(request.asker == 7 && request.deadline == 2.5 && request.socket == "/run/s")
  }

  @Test(
    arguments: [
      Size(128, 64), Size(240, 240), Size(320, 240), Size(480, 800), Size(800, 480),
      Size(1920, 1080),
    ],
    [Prompt.Means.keyboard, .buttons, .touch])
  func everyTargetIsOnTheScreenAndTheFocusIsInView(size: Size, means: Prompt.Means) throws {
    var many = choosing((0..<64).map { "Choice number \($0)\nWith a note" })
    many.timeout = 30
    var confirmation = Question(.confirm, String(repeating: "A long question? ", count: 12))
    confirmation.choices = [.init("No"), .init("Yes")]
    for var question in [many, confirmation, Question(.secret, "Unlock")] {
      question.detail = String(repeating: "More words. ", count: 30)
      var prompt = Prompt(number: 1, question)
      prompt.means = means
      prompt.focus = max(0, question.choices.count - 1)
      var state = Screen()
      state.overlay = .prompt(prompt)
      var wire = WireWriter()
      state.write(to: &wire)
      var reader = WireReader(wire.bytes[...])
      #expect(Screen(from: &reader).overlay?.prompt?.focus == prompt.focus)

      let timeline = Timeline(settings: settings(), start: 0)
      timeline.update(to: state, at: 0)
      let view = scene(size, settings())
      _ = view.advance(to: timeline.restingMoment, of: timeline)
      let targets = try #require(view.targetMap()).targets
      #expect(view.parts.allSatisfy { Rect(size).contains($0.ink) }, "\(question.kind)")
      #expect(question.isTyped || targets.contains { $0.press == .choose(prompt.focus) })
      #expect(!question.isTyped || targets.isEmpty == (means == .keyboard))
      #expect(timeline.nextChange(after: 1) == .infinity)
    }
  }
}
