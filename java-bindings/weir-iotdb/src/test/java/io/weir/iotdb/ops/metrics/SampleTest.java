package io.weir.iotdb.ops.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampleTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "m{a=\"1\",b=\"x\",} 7.0 | m a=1 b=x 7",
        "m{a=\"1\",b=\"\"} -7 1700000000000 | m a=1 b= -7",
        "m{a=\",} {\\\"x\",} 1.5E3 | m a=,} {\\\"x b= 1500",
        "m{} 7 | m a= b= 7",
        "m 7 | m a= b= 7"
      })
  void aLineGivesItsNameLabelsAndValue(String line, String expected) throws IOException {
    Sample sample = new Sample(line);
    assertEquals(
        expected,
        sample.name + " a=" + sample.label("a") + " b=" + sample.label("b") + " " + sample.value);
  }

  @ParameterizedTest
  @ValueSource(strings = {"m", "m{a=\"1\"", "m{a=\"1\",}", "m{a} 1", "m{a=\"1} 1", "m}{ 1", "m x"})
  void aBrokenLineIsNamed(String line) {
    assertTrue(
        assertThrows(IOException.class, () -> new Sample(line).label("a"))
            .getMessage()
            .endsWith(line));
  }
}
