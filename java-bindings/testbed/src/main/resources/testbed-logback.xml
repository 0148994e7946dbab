<?xml version="1.0" encoding="UTF-8"?>
<!-- For nodes and clients alike. IoTDB logs every poll at INFO, which costs more than the poll. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5p [%t] %c{1}: %m%n</pattern>
    </encoder>
  </appender>
  <logger name="io.weir" level="INFO"/>
  <root level="${testbed.log:-OFF}">
    <appender-ref ref="console"/>
  </root>
</configuration>
