import Model
import System
import Testing

@testable import PromptMachine

@Suite struct PagesAndTicksTests {
  private let space = Press.byte(UInt8(ascii: " "))
  private let down = Press.arrow(.down)

  private func erasing(means: Prompt.Means = .keyboard, isList: Bool = false) throws -> Dialog {
    var choices = Choices([Choice("No"), Choice("Erase")])
    choices.all[Choices.yes].isDestructive = true
    var dialog = try Dialog(Question(.confirm(choices), "Erase?"), number: 1)
    let buttons = (0...1).map {
      TargetMap.Target(.choose($0), columns: $0 * 400..<$0 * 400 + 400, rows: 400..<480)
    }
    dialog.targets = TargetMap(
      prompt: 1, width: 800, height: 480, quarterTurns: 0, targets: isList ? [] : buttons)
    dialog.targets?.pageCount = 3
    _ = dialog.take(.means(means), at: 0)
    return dialog
  }

  private func ticking(_ ticks: [Int] = []) throws -> Dialog {
    var choices = Choices(["Keys", "Logs", "All data"].map(Choice.init))
    choices.all[2].isDestructive = true
    choices.ticks = ticks
    return try Dialog(Question(.choice(choices), "Remove?"), number: 1)
  }

  private func outcome(
    _ dialog: inout Dialog, _ inputs: [UserInput], gap: Seconds, from start: Seconds = 10
  ) -> String {
    for (index, input) in inputs.enumerated() {
      if let answer = dialog.take(input, at: start + Seconds(index) * gap) { return "\(answer)" }
    }
    return "open"
  }

  @Test func yesTurnsThePagesAndThenTakesADeliberateActAgain() throws {
    var dialog = try erasing()
    #expect(
      outcome(&dialog, [.arrow(.right), .enter, .enter, .enter].map(UserInput.key), gap: 0.4)
        == "open")
    #expect(dialog.prompt.page == 2 && dialog.prompt.focus == Choices.no)
    #expect(
      outcome(&dialog, [down, down].map(UserInput.key), gap: 1, from: 20) == "open"
        && dialog.prompt.focus == Choices.no)
    #expect(
      outcome(&dialog, [.arrow(.right), .enter].map(UserInput.key), gap: 1, from: 30) == "chosen(1)"
    )
  }

  @Test func enterTurnsThePageWhereNoIsNotOnIt() throws {
    var dialog = try erasing(isList: true)
    #expect(outcome(&dialog, [.key(.enter)], gap: 0) == "open" && dialog.prompt.page == 1)
  }

  @Test(arguments: [1, 2]) func aPageThatBecomesTheLastDoesNotConfirm(count: Int) throws {
    var dialog = try erasing()
    #expect(outcome(&dialog, [.arrow(.right), .enter].map(UserInput.key), gap: 1) == "open")
    dialog.targets?.pageCount = count
    #expect(outcome(&dialog, [.key(.enter)], gap: 0, from: 20) == "open")
    #expect(dialog.prompt.focus == Choices.no)
  }

  @Test func aRepeatedTouchDoesNotConfirmButNoIsAlwaysTaken() throws {
    var dialog = try erasing()
    #expect(
      outcome(&dialog, Array(repeating: .key(.choose(Choices.yes)), count: 4), gap: 0.2) == "open")
    #expect(outcome(&dialog, [.key(.choose(Choices.yes))], gap: 0, from: 10.71) == "chosen(1)")
    dialog = try erasing()
    #expect(outcome(&dialog, [.key(.enter)], gap: 0) == "chosen(0)")
  }

  @Test func pagesTurnByThemselvesOnlyWithNoDevice() throws {
    for (means, wanted) in [
      (Prompt.Means.nothing, [0, 0, 1, 2, 0]), (.keyboard, [0, 0, 0, 0, 0]),
    ] {
      var dialog = try erasing(means: means)
      let pages = [0, 7.9, 8, 16, 24].map { time in
        _ = dialog.advance(to: time)
        return dialog.prompt.page
      }
      #expect(pages == wanted && dialog.nextChange == (means == .nothing ? 32 : .infinity))
    }
  }

  @Test func spaceAndTouchesTickAndTheButtonEnds() throws {
    for (presses, wanted) in [
      ([.enter], "ticked([1])"), ([space, down, space, down, space, .enter], "ticked([0, 2])"),
      ([.choose(0), .choose(3)], "ticked([0, 1])"),
      ([.next, .select, .next, .next, .select], "ticked([])"),
    ] as [([Press], String)] {
      var dialog = try ticking([1])
      #expect(outcome(&dialog, presses.map(UserInput.key), gap: 0.4) == wanted)
    }
  }

  @Test(arguments: [" A1\r", "K 1\r", "AB CD\r", "\t\t \r", "L \r"]) func aScanTicksNothing(
    scan: String
  ) throws {
    var dialog = try ticking()
    #expect(outcome(&dialog, scan.utf8.map { .key(Press(typed: $0)!) }, gap: 0.02) == "open")
    #expect(dialog.prompt.ticks == [])
  }

  @Test(arguments: [
    ("\r", "ticked([1])"), ("3 1\r", "ticked([0, 2])"), ("keys, all data\r", "ticked([0, 2])"),
    ("All data\r", "ticked([2])"), ("-\r", "ticked([])"), ("1 4\r", "open"),
  ])
  func aTerminalTakesSeveralNamesOrNumbers(line: String, wanted: String) throws {
    var dialog = try ticking([1])
    #expect(outcome(&dialog, line.utf8.map { .terminalKey(Press(typed: $0)!) }, gap: 0.2) == wanted)
  }
}
