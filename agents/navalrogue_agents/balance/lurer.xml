<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral, except that it leads a foe towards the nearest coast that it knows, a port's, and fights only there. -->
<root BTCPP_format="4" main_tree_to_execute="lurer">
  <include path="admiral.xml"/>
  <BehaviorTree ID="lurer">
    <ReactiveFallback>
      <ReactiveSequence>
        <PickTarget provoke="false"/>
        <Check value="land.here_m" above="45"/>
        <Check value="target.distance_m" below="250"/>
        <Service>
          <Fire tolerance_m="9" turn_lead="0.5"/>
          <RouteTo point="port"/>
        </Service>
      </ReactiveSequence>
      <SubTree ID="Voyage"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
