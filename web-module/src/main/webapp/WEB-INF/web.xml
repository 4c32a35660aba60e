<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
         version="6.0">
  <!-- There are no Faces pages, and starting Faces takes seconds. -->
  <context-param>
    <param-name>com.sun.faces.forceLoadConfiguration</param-name>
    <param-value>false</param-value>
  </context-param>
  <request-character-encoding>UTF-8</request-character-encoding>
  <error-page>
    <location>/WEB-INF/error</location>
  </error-page>
</web-app>
