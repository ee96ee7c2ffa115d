<?xml version="1.0" encoding="UTF-8"?>
<!-- Weighs its options and targets. It takes the wind, times its volleys and dodges; in a fleet it keeps
     formation, flanks, and concentrates on the weakest foe. -->
<root BTCPP_format="4" main_tree_to_execute="admiral">
  <include path="voyage.xml"/>

  <BehaviorTree ID="admiral">
    <SubTree ID="Captain"/>
  </BehaviorTree>

  <BehaviorTree ID="Fight">
    <ReactiveFallback>
      <ReactiveSequence>
        <Is value="target.known"/>
        <Parallel success_count="1">
          <Utility interval_s="1" inertia="0.15">
            <Option name="broadside" score="1">
              <Consider input="target.distance_m" zero_at="330" one_at="130" curve="logistic" shape="8" midpoint="0.45"/>
              <Consider input="target.durability" zero_at="600" one_at="0"/>
              <Engage distance_m="185" turn_lead="0.3"/>
            </Option>
            <Option name="stand and fight" score="1.3">
              <!-- Against a lone foe that has closed, turning away to open the range only wastes volleys. -->
              <Consider input="target.distance_m" zero_at="145" one_at="115"/>
              <Consider input="ships.1.known" zero_at="1" one_at="0"/>
              <Engage distance_m="target.distance_m" turn_lead="0.3"/>
            </Option>
            <Option name="take the wind" score="0.5">
              <Consider input="target.distance_m" zero_at="1500" one_at="0"/>
              <Consider input="target.upwind" zero_at="-1" one_at="0.5"/>
              <ForceFailure><TakeWind distance_m="200"/></ForceFailure>
            </Option>
            <Option name="close" score="0.35">
              <Consider input="target.distance_m" zero_at="1500" one_at="0"/>
              <ForceFailure><RouteTo point="target" within_m="200"/></ForceFailure>
            </Option>
            <Option name="flank" score="0.6">
              <Consider input="ships.1.ally"/>
              <Consider input="target.distance_m" zero_at="380" one_at="280"/>
              <ForceFailure><Flank distance_m="200"/></ForceFailure>
            </Option>
            <Option name="keep formation" score="0.7">
              <Consider input="own.boss"/>
              <Consider input="target.distance_m" zero_at="260" one_at="340" curve="polynomial" shape="2"/>
              <KeepStation/>
            </Option>
          </Utility>
          <Service>
            <Dodge gain="0.03" aim_cost="1"/>
            <ChooseShot thrift="0.1"/>
            <UseAbilities/>
            <KeepRunningUntilFailure><Fire tolerance_m="9" turn_lead="0.5"/></KeepRunningUntilFailure>
          </Service>
        </Parallel>
      </ReactiveSequence>
      <SubTree ID="Pursue"/>
    </ReactiveFallback>
  </BehaviorTree>
</root>
