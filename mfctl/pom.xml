<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.mailfathom</groupId>
    <artifactId>mailfathom</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mfctl</artifactId>
  <description>The command line: launcher, demo, doctor, admin client and stdio bridge.</description>

  <properties>
    <!-- All that bin/mfctl runs. -->
    <installation>${project.build.directory}/installation</installation>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>ejb-module</artifactId>
      <exclusions>
        <exclusion>
          <groupId>org.apache.tika</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>admin-jaxrs</artifactId>
    </dependency>
    <!-- For the declarations alone, which "grants" reads. -->
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>mcp-servlet</artifactId>
      <exclusions>
        <exclusion>
          <groupId>io.modelcontextprotocol.sdk</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.mailfathom</groupId>
      <artifactId>web-module</artifactId>
      <version>${project.version}</version>
      <type>war</type>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.ws.rs</groupId>
      <artifactId>jakarta.ws.rs-api</artifactId>
      <version>3.1.0</version>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>oauth2-oidc-sdk</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.microprofile.openapi</groupId>
      <artifactId>microprofile-openapi-api</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.persistence</groupId>
      <artifactId>jakarta.persistence-api</artifactId>
      <version>3.1.0</version>
    </dependency>
    <dependency>
      <groupId>com.google.crypto.tink</groupId>
      <artifactId>tink</artifactId>
    </dependency>
    <dependency>
      <groupId>me.tongfei</groupId>
      <artifactId>progressbar</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.icegreen</groupId>
      <artifactId>greenmail</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.pdfbox</groupId>
      <artifactId>pdfbox</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>mfctl</finalName>
    <plugins>
      <plugin>
        <!-- A library of an earlier build must not stay on the class path. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${installation}</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <outputDirectory>${installation}</outputDirectory>
          
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>libraries</id>
            <phase>package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputDirectory>${installation}/cli</outputDirectory>
            </configuration>
          </execution>
          <execution>
            <id>server</id>
            <phase>package</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <outputDirectory>${project.build.directory}</outputDirectory>
              <overWriteReleases>true</overWriteReleases>
              <artifactItems>
                <artifactItem>
                  <groupId>fish.payara.extras</groupId>
                  <artifactId>payara-micro</artifactId>
                  <version>${payara.version}</version>
                  <destFileName>payara-micro.jar</destFileName>
                </artifactItem>
                <artifactItem>
                  <groupId>org.mailfathom</groupId>
                  <artifactId>web-module</artifactId>
                  <type>war</type>
                  <destFileName>mailfathom.war</destFileName>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!--
          Unpacks the server here, and not at each start. The libraries go on the JVM's class path, before Payara's own
          versions of some: it would else read every class of theirs for annotations, which doubles the boot.
        -->
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>unpack</id>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java jar="${project.build.directory}/payara-micro.jar" fork="true" failonerror="true" outputproperty="unread">
                  <arg value="--rootdir"/>
                  <arg file="${installation}/server/payara"/>
                  <arg value="--outputlauncher"/>
                </java>
                <unzip src="${project.build.directory}/mailfathom.war" dest="${installation}/server/mailfathom"/>
                <!-- Payara needs its own, newer ASM to read the JDK's classes. -->
                <delete>
                  <fileset dir="${installation}/server/mailfathom/WEB-INF/lib" includes="asm-*"/>
                </delete>
                <move todir="${installation}/lib">
                  <fileset dir="${installation}/server/mailfathom/WEB-INF/lib"
                           excludes="ejb-module-*,mcp-servlet-*,admin-jaxrs-*,batch-jobs-*"/>
                </move>
                <delete>
                  <fileset dir="${installation}/cli">
                    <present targetdir="${installation}/lib"/>
                  </fileset>
                </delete>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Last: bin/mfctl takes the age of these files for that of the whole build. -->
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>domain</id>
            <phase>package</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <outputDirectory>${installation}/server</outputDirectory>
              <resources>
                <resource>
                  <directory>../server-config/micro</directory>
                </resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
