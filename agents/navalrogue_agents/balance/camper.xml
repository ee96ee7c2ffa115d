<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral, except that it draws the roused boss fleet to a port, and fights from there between repairs. -->
<root BTCPP_format="4" main_tree_to_execute="camper">
  <include path="admiral.xml"/>
  <BehaviorTree ID="camper">
    <ReactiveFallback>
      <ReactiveSequence>
        <Is value="chart.roused"/>
        <Is value="ports.0.known"/>
        <Fallback><Is value="target.known"/><Check value="lost_foe.age_s" above="0" below="15"/></Fallback>
        <Service>
          <Buy item="repair"/>
          <Fire tolerance_m="9" turn_lead="0.5"/>
          <ReactiveFallback>
            <ForceFailure><RouteTo point="port" within_m="45"/></ForceFailure>
            <Service>
              <Engage distance_m="130" turn_lead="0.5"/>
              <SetAnchor down="true"/>
              <Sleep msec="1000"/>
            </Service>
          </ReactiveFallback>
        </Service>
      </ReactiveSequence>
      <SubTree ID="Voyage"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
