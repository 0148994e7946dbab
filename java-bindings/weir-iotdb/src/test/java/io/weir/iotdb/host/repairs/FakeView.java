package io.weir.iotdb.host.repairs;

import java.lang.reflect.Proxy;
import java.util.Map;

/** A view whose getters and setters share a map, by their names. */
final class FakeView {
  private FakeView() {}

  static <T> T of(Class<T> view, Map<String, Object> fields) {
    return view.cast(
        Proxy.newProxyInstance(
            view.getClassLoader(),
            new Class<?>[] {view},
            (self, method, values) ->
                values == null
                    ? fields.get(method.getName())
                    : fields.put(method.getName(), values[0])));
  }
}
