package shop.store;

public class Store {
  int shade(Object setting) {
    int none = 0;
    return switch (setting) {
      case shop.web.Mode.DARK -> 1;
      case Thread.State.NEW -> 2;
      case String text when text.equals("shop.web.Page") -> 3;
      default -> none;
    };
  }
}
