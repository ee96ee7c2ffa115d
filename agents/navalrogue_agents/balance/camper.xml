<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral, except that it draws the roused boss fleet to a port, and fights from there between repairs. -->
<root BTCPP_format="4" main_tree_to_execute="camper">
  <include path="admiral.xml"/>
  <BehaviorTree ID="camper">
    <ReactiveFallback>
      <ReactiveSequence>
        <Is value="chart.roused"/>
        <Is value="ports.0.known"/>
        <Is value="target.known"/>
        <Service>
          <Buy item="repair"/>
          <ReactiveFallback>
            <ReactiveSequence>
              <Fallback><IsNear point="port" within_m="60"/><Check value="target.distance_m" above="230"/></Fallback>
              <SubTree ID="Fight"/>
            </ReactiveSequence>
            <Service>
              <Fire tolerance_m="9" turn_lead="0.5"/>
              <RouteTo point="port"/>
            </Service>
          </ReactiveFallback>
        </Service>
      </ReactiveSequence>
      <SubTree ID="Voyage"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
