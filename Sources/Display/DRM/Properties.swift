import CDRM
import System

/// The properties of a KMS object, by name.
struct Properties {
  private var entries: [(name: String, id: UInt32, value: UInt64)] = []

  init(of object: UInt32, on card: File) {
    guard let list = drmModeObjectGetProperties(card.descriptor, object, 0) else { return }
    defer { drmModeFreeObjectProperties(list) }
    for index in 0..<Int(list.pointee.count_props) {
      guard let property = drmModeGetProperty(card.descriptor, list.pointee.props[index]) else {
        continue
      }
      defer { drmModeFreeProperty(property) }
      let name = withUnsafeBytes(of: property.pointee.name) { String(bytes: $0.prefix { $0 != 0 }) }
      entries.append((name, property.pointee.prop_id, list.pointee.prop_values[index]))
    }
  }

  func id(_ name: String) -> UInt32? { entries.first { $0.name == name }?.id }
  func value(_ name: String) -> UInt64? { entries.first { $0.name == name }?.value }
}
