package io.weir.iotdb.weave;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names a volatile field that is added to the host's class. The interface method returns it or, if
 * it has a parameter, sets it. See {@link Seams#implement}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Keeps {
  String value();
}
