<?xml version="1.0" encoding="UTF-8"?>
<!-- Sails in a circle and fires outwards as fast as it can. -->
<root BTCPP_format="4">
  <BehaviorTree ID="circler">
    <Service>
      <SetRudder side="port"/>
      <Sequence>
        <HoldGuns side="starboard"/>
        <Sleep msec="600"/>
        <HoldGuns side="none"/>
        <Sleep msec="3200"/>
      </Sequence>
    </Service>
  </BehaviorTree>
</root>
