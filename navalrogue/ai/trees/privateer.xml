<?xml version="1.0" encoding="UTF-8"?>
<!-- Leads its shots, routes round islands, and breaks off for a while when badly hurt. -->
<root BTCPP_format="4" main_tree_to_execute="privateer">
  <include path="voyage.xml"/>

  <BehaviorTree ID="privateer">
    <SubTree ID="Captain"/>
  </BehaviorTree>

  <BehaviorTree ID="Fight">
    <Service>
      <ChooseShot/>
      <UseAbilities/>
      <Fire tolerance_m="14"/>
      <ReactiveFallback>
        <ReactiveSequence name="retreat">
          <Check value="own.hull" below="0.25"/>
          <Cooldown msec="60000">
            <Timeout msec="6000"><Flee point="target" until_m="220"/></Timeout>
          </Cooldown>
        </ReactiveSequence>
        <ReactiveSequence name="close">
          <RouteTo point="target" within_m="220"/>
          <Engage distance_m="130"/>
        </ReactiveSequence>
        <SubTree ID="Pursue"/>
      </ReactiveFallback>
    </Service>
  </BehaviorTree>
</root>
