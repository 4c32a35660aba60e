<?xml version="1.0" encoding="UTF-8"?>
<job id="reindex" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0">
  <step id="fill" next="finish">
    <chunk item-count="500">
      <reader ref="reindexReader"/>
      <writer ref="reindexWriter"/>
    </chunk>
  </step>
  <step id="finish">
    <batchlet ref="reindexFinish"/>
  </step>
</job>
