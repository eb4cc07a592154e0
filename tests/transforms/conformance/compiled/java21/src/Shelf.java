package shop.store;

public class Shelf {
  int shade(shop.web.Mode mode) {
    return switch (mode) {
      case LIGHT -> 1;
      case null, default -> 0;
    };
  }
}
