<?xml version="1.0" encoding="UTF-8"?>
<!-- admiral, except that it fires on the boss fleet from the limit of its range, and runs when that closes. -->
<root BTCPP_format="4" main_tree_to_execute="standoff">
  <include path="admiral.xml"/>
  <BehaviorTree ID="standoff">
    <ReactiveFallback>
      <ReactiveSequence>
        <Is value="purse.owned.standard_smooth_cannons"/>
        <Is value="target.boss"/>
        <Check value="own.hull" above="0.35"/>
        <Service>
          <Fire tolerance_m="9" turn_lead="0.5"/>
          <ReactiveFallback>
            <ForceFailure><Flee point="target" until_m="170"/></ForceFailure>
            <Engage distance_m="235" turn_lead="0.5"/>
          </ReactiveFallback>
        </Service>
      </ReactiveSequence>
      <SubTree ID="Voyage"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
