<?xml version="1.0" encoding="UTF-8"?>
<!-- Maven before 3.9.6 cannot read the annotations of a Java 17 class, and would pass over @Named in silence. -->
<component-set>
  <components>
    <component>
      <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
      <role-hint>heddle</role-hint>
      <implementation>dev.heddle.maven.extension.ProjectSetUp</implementation>
    </component>
  </components>
</component-set>
