<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="1.75">
  <testsuite name="verdict" tests="5" failures="2" errors="1" skipped="1" time="1.75">
    <properties>
      <property name="date" value="today"></property>
      <property name="browser" value="Firefox 1"></property>
    </properties>
    <testcase name="fine-1" classname="layer1" time="1.25"></testcase>
    <testcase name="fixed-1" classname="layer2" time="0.5">
      <failure type="unexpected" message="gone">gone&#xA;&#xA;a\x1b&#xA;b</failure>
    </testcase>
    <testcase name="broken-1" classname="layer1" time="0">
      <failure type="broken" message="&lt;b&gt;|">&lt;b&gt;|</failure>
    </testcase>
    <testcase name="none-1" classname="layer3" time="0">
      <error type="no-verdict" message="timed out">timed out</error>
    </testcase>
    <testcase name="skip-1" classname="layer3" time="0">
      <skipped type="skipped" message="pending">pending</skipped>
    </testcase>
  </testsuite>
</testsuites>
