import Settings

/// What the machine is doing, as Plymouth's callers name it.
package enum PlymouthMode: String, CaseIterable {
  case bootUp = "boot-up"
  case shutdown
  case reboot
  case updates
  case systemUpgrade = "system-upgrade"
  case firmwareUpgrade = "firmware-upgrade"
  case systemReset = "system-reset"

  package var isGoingDown: Bool { self == .shutdown || self == .reboot }
  var isUpdate: Bool { self != .bootUp && !isGoingDown }

  func title(in settings: Settings) -> String {
    switch self {
    case .bootUp: settings.title.text
    case .shutdown: settings.words[.shuttingDown]
    case .reboot: settings.words[.restarting]
    case .updates: settings.words[.updating]
    case .systemUpgrade: settings.words[.upgrading]
    case .firmwareUpgrade: settings.words[.upgradingFirmware]
    case .systemReset: settings.words[.resetting]
    }
  }
}
