<?xml version="1.0" encoding="UTF-8"?>
<!-- Lays out the server in the installation, so that a start has nothing to unpack. mfctl/pom.xml runs it. -->
<project default="optimize" basedir="../..">
  <property name="server" location="${installation}/server"/>
  <property name="configuration" location="../server-config/micro"/>

  <target name="payara">
    <java jar="target/payara-micro.jar" fork="true" failonerror="true" outputproperty="unread">
      <arg value="--rootdir"/>
      <arg file="${server}/payara"/>
      <arg value="--outputlauncher"/>
    </java>
    <java classname="org.mailfathom.platform.cli.packaging.PayaraRuntimeMerger" fork="true" failonerror="true">
      <classpath>
        <pathelement location="${installation}/mfctl.jar"/>
        <fileset dir="${installation}" includes="*/guava-*.jar"/>
      </classpath>
      <arg file="${server}/payara"/>
      <arg file="${configuration}/unused-parts.txt"/>
    </java>
    <zip destfile="${server}/boot.jar" basedir="target/classes" includes="org/mailfathom/platform/cli/boot/**"/>
  </target>

  <!--
    The libraries go on the JVM's class path, before Payara's own versions of some. Payara would else read every class
    of theirs for annotations, which doubles the boot, and the class cache could not link them.
  -->
  <target name="application">
    <unzip src="target/mailfathom.war" dest="${server}/mailfathom"/>
    <!-- Payara needs its own, newer ASM to read the JDK's classes. -->
    <delete>
      <fileset dir="${server}/mailfathom/WEB-INF/lib" includes="asm-*"/>
    </delete>
    <move todir="${installation}/lib">
      <fileset dir="${server}/mailfathom/WEB-INF/lib" excludes="ejb-module-*,mcp-servlet-*,admin-jaxrs-*,batch-jobs-*"/>
    </move>
    <delete>
      <fileset dir="${installation}/cli">
        <present targetdir="${installation}/lib"/>
      </fileset>
    </delete>
  </target>

  <!-- ONNX Runtime would unpack its libraries into the home at each start. Two thirds of its jar are symbols for debuggers. -->
  <target name="native">
    <pathconvert property="onnxruntime">
      <fileset dir="${installation}/lib" includes="onnxruntime-*.jar"/>
    </pathconvert>
    <move file="${onnxruntime}" tofile="target/onnxruntime.jar"/>
    <unzip src="target/onnxruntime.jar" dest="${installation}/native">
      <patternset includes="ai/onnxruntime/native/*/*.so,ai/onnxruntime/native/*/*.dylib"/>
      <cutdirsmapper dirs="3"/>
    </unzip>
    <zip destfile="${onnxruntime}">
      <zipfileset src="target/onnxruntime.jar" excludes="ai/onnxruntime/native/**"/>
    </zip>
  </target>

  <!-- Of these jars, OCR needs only the shared libraries and the English data. The rest is for Windows and for C compilers. -->
  <target name="ocr">
    <fileset id="ocr-jars" dir="${installation}/lib"
             includes="tess4j-*.jar,tesseract-*-linux-*.jar,tesseract-*-macosx-*.jar,leptonica-*-linux-*.jar,leptonica-*-macosx-*.jar"/>
    <unzip dest="target/ocr">
      <fileset refid="ocr-jars"/>
      <patternset includes="tessdata/eng.traineddata,org/bytedeco/*/*/*.so*,org/bytedeco/*/*/*.dylib"/>
    </unzip>
    <delete>
      <fileset refid="ocr-jars"/>
    </delete>
    <zip destfile="${installation}/lib/ocr-files.jar" basedir="target/ocr"/>
    <delete dir="target/ocr"/>
  </target>

  <!-- After all else: bin/mfctl takes the age of these files for that of the whole build. -->
  <target name="configuration" depends="payara,application,native,ocr">
    <copy todir="${server}">
      <fileset dir="${configuration}"/>
    </copy>
  </target>

  <!-- A server also runs without the class cache, so a failure does not fail the build. -->
  <target name="optimize" depends="configuration" unless="${optimize.skip}">
    <exec executable="../bin/mfctl" resolveexecutable="true" failifexecutionfails="false" inputstring="">
      <env key="MFCTL_BUILT" value="true"/>
      <env key="JAVA_HOME" value="${java.home}"/>
      <arg value="optimize"/>
    </exec>
  </target>
</project>
