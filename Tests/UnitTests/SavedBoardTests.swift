import Model
import Rig
import Testing
import Wire

@Suite struct SavedBoardTests {
  /// The file after each of some lines, with what the screen said then.
  private func history() -> [(file: [UInt8], json: String)] {
    var saved = SavedBoard(boot: "one")
    var board = Board()
    var file: [UInt8] = []
    let lines =
      "@title T\n@info a: b\n@plan x:2 X\n@task y\n@fail No\n@task x\n10% A\n20\n@qr q\n@done"
    return events(lines).map { event in
      board.take([event], from: .fifo, at: 1)
      switch saved.takePiece(of: &board, at: 1) {
      case .replacement(let bytes): file = bytes
      case .addition(let bytes): file += bytes
      case nil: Issue.record("\(event) was not saved")
      }
      return (file, Screen(board).json())
    }
  }

  private func json(of file: some Collection<UInt8>, boot: String = "one", at now: Double = 2)
    -> String
  {
    var saved = SavedBoard(boot: boot)
    return Screen(saved.board(from: Array(file), onto: Board(), at: now)).json()
  }

  @Test func aKillAtAnyByteOfAnAdditionLeavesTheStateBeforeIt() {
    let all = history()
    var tornCount = 0
    for (before, after) in zip(all, all.dropFirst()) {
      #expect(json(of: after.file) == after.json)
      guard after.file.starts(with: before.file) else { continue }
      for length in before.file.count..<after.file.count {
        #expect(json(of: after.file.prefix(length)) == before.json)
        tornCount += 1
      }
    }
    #expect(tornCount > 0)
  }

  @Test func aFileThatIsDamagedOrOfAnotherBootIsPassedOver() throws {
    let file = try #require(history().last).file
    let fresh = Screen(Board()).json()
    #expect(json(of: file) != fresh)
    #expect(json(of: file, boot: "two") == fresh && json(of: file, at: 0) == fresh)
    for index in file.indices {
      var damaged = file
      damaged[index] ^= 0x10
      #expect(json(of: damaged) == fresh)
    }
  }

  @Test func whatIsSavedForAValueDoesNotGrowWithTheRowsOrTheJobs() {
    let sizes = [25, 250].map { count -> Int in
      var saved = SavedBoard(boot: "")
      var board = Board()
      for number in 100..<100 + count {
        board.add(JobID(JobID.firstOfFeeders + Int64(number)), Identity(.run))
        board.take(events("@plan r\(number)"))
      }
      _ = saved.takePiece(of: &board, at: 1)
      board.take(events("@task r110\n50\n@done"))
      guard case .addition(let bytes) = saved.takePiece(of: &board, at: 1) else { return -count }
      return bytes.count
    }
    #expect(sizes[0] == sizes[1])
  }
}
